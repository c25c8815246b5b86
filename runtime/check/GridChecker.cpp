// A grid whose blocks do not communicate runs on all cores. Its first clusters run alone, and its
// other findings are printed at its end, so that the same threads are named in every run.
#include "runtime/check/GridChecker.h"

#include "runtime/cpu/api/Scheduler.h"

#include <cstring>

constinit thread_local warpcc::check::Running __warpcc_check_running{};

namespace warpcc::check {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr uint32_t clustersRunAlone = 2;

/// How long a busy grid keeps others waiting at the gate.
constexpr Clock::duration timeSlice = 2ms;

WatchedGrid::WatchedGrid(Checker &checker, const cpu::Launch &launch, const WorkOrder &outside)
    : mark(outside.index + 1), order{outside, checker.signals} {
  const auto found = checker.kernelFacts.find(launch.kernel);
  if (found == checker.kernelFacts.end())
    return;
  const KernelFacts &facts = *found->second;
  writesElsewhere = facts.writesElsewhere;
  communicates = facts.communicates;
  isParallel = !communicates && cpu::workerCount() > 1 &&
               launch.grid.volume() / launch.cluster.volume() > clustersRunAlone + 1;
  for (const auto &[variable, param, offset] : std::span(facts.targets, facts.targetCount)) {
    auto pointer = uintptr_t(variable);
    if (!variable)
      std::memcpy(&pointer, launch.params + launch.kernel->params[param].offset + offset,
                  sizeof pointer);
    written.push_back(checker.regions.find(pointer));
    // An index may lead from outside a region into any other.
    writesElsewhere |= pointer && !written.back();
  }
}

/// One more than the highest number that a thread of the cluster has.
static uint32_t threadCountOf(std::span<cpu::Block> blocks) {
  const cpu::BlockContext &last = blocks.back().context;
  return WatchedCluster::numberOf(last, last.blockDim.volume());
}

WatchedCluster::WatchedCluster(Checker &checker, WatchedGrid &grid, uint32_t rank,
                               std::span<cpu::Block> engineBlocks, Shadow shared)
    : checker(checker), grid(grid), engineBlocks(engineBlocks), shared(std::move(shared)),
      threads(threadCountOf(engineBlocks)), order(grid.order, rank, threads.size()) {}

void WatchedCluster::publish() {
  Running &running = __warpcc_check_running;
  running.now = order.now;
  running.shared.floor = blocks.size() == 1 ? order.onBlockBarrier(0) : order.start;
  running.shared.mark = (order.now >> momentShift) / cpu::lanesPerWarp;
}

void GridChecker::gridStarted(const cpu::Launch &launch, std::function<void()> inviteHelpers) {
  const Alone alone(checker.gate);
  endGrid();
  const WorkOrder outside = checker.beginWork(task.promised, task.call);
  Work &work = *outside.work;
  work.kernel = launch.kernel->name;
  std::tie(work.grid, work.block, work.cluster) =
      std::tie(launch.grid, launch.block, launch.cluster);
  work.threadNumbers = std::bit_ceil((launch.cluster.volume() - 1) * threadsPerBlock +
                                     std::max<uint64_t>(launch.block.volume(), cpu::lanesPerWarp));
  if (outside.horizon == work.start)
    checker.signals = DeviceSignals();
  grid.emplace(checker, launch, outside);
  invite = std::move(inviteHelpers);
  hasHelpers = false;
}

void GridChecker::endGrid() {
  for (Worker &worker : workers) {
    if (std::optional<Shadow> spare = std::exchange(worker.spareShadow, std::nullopt))
      checker.spareSharedShadows.push_back(std::move(*spare));
    worker.residents.clear();
  }
  checker.views.close();
  checker.findings.print();
}

GridChecker::~GridChecker() {
  const Alone alone(checker.gate);
  endGrid();
}

void GridChecker::lock() {
  checker.gate.enter(this);
  checker.views.passTo(grid->order.outside.index);
}

static uint32_t clusterRankOf(const cpu::BlockContext &block) {
  const auto [x, y, z] = block.clusterDim;
  return (block.blockIdx.z / z * (block.gridDim.y / y) + block.blockIdx.y / y) *
             (block.gridDim.x / x) +
         block.blockIdx.x / x;
}

/// A shadow of shared memory is not cleared: its stamps are older than the cluster that gets it.
WatchedCluster &GridChecker::admit(Worker &worker, std::span<cpu::Block> engineBlocks) {
  const uint32_t rank = clusterRankOf(engineBlocks[0].context);
  if (rank == clustersRunAlone && grid->isParallel) {
    hasHelpers = true;
    invite();
  }
  std::optional<Shadow> shared = std::exchange(worker.spareShadow, std::nullopt);
  if (!shared)
    shared = checker.takeSharedShadow(engineBlocks[0].context.sharedWindowBytes);
  return worker.residents
      .try_emplace(engineBlocks.data(), checker, *grid, rank, engineBlocks, std::move(*shared))
      .first->second;
}

void GridChecker::turnStarted(std::span<cpu::Block> blocks) {
  Worker &worker = workers[blocks[0].context.worker];
  const auto resident = worker.residents.find(blocks.data());
  WatchedCluster &cluster =
      resident == worker.residents.end() ? admit(worker, blocks) : resident->second;
  Running &running = __warpcc_check_running;
  running.cluster = &cluster;
  running.shared = cluster.shared.cellsAt(uintptr_t(blocks[0].context.sharedWindow));
  running.shared.lowestWrite = cluster.order.start;
  cluster.publish();
}

void GridChecker::turnEnded(bool clusterFinished) {
  WatchedCluster &cluster = *std::exchange(__warpcc_check_running.cluster, nullptr);
  Worker &worker = workers[cluster.engineBlocks[0].context.worker];
  if (clusterFinished) {
    worker.stillRounds = 0;
    worker.spareShadow = std::move(cluster.shared);
    worker.residents.erase(cluster.engineBlocks.data());
  }
  if (!hasHelpers)
    checker.findings.print();
  // A cluster that polls may be waiting for whoever is at the gate.
  if (checker.gate.hasQueue() &&
      (!clusterFinished || Clock::now() > worker.enteredAt + timeSlice)) {
    unlock();
    lock();
    worker.enteredAt = Clock::now();
  }
}

} // namespace warpcc::check
