// Runs a block whose SIMD groups may wait for more than barriers. SIMD groups take turns, and while some poll,
// other blocks get theirs.
//
// What a SIMD group cannot do is to set some of its lanes aside. When they have to be, at a shuffle that
// others have yet to reach or in front of a lock that a neighbour holds, the block disbands: each
// thread gets a fiber of the reference engine and a copy of its SIMD group's frame, and goes on through the
// vector code as the only lane. From then on that engine decides who waits for whom.
#include "runtime/cpu/engine/Cluster.h"
#include "runtime/cpu/engine/SimdGroups.h"
#include "runtime/cpu/engine/Worker.h"

#include <algorithm>
#include <chrono>
#include <climits>
#include <cstdio>
#include <cstring>
#include <utility>

namespace warpcc::cpu {
namespace {

using Clock = std::chrono::steady_clock;

/// A loop that keeps the same lanes parked for both this long and this many polls may need them.
constexpr std::chrono::milliseconds patience(2);
constexpr unsigned minPollCount = 16;

/// Rounds of polling after which other blocks get a turn.
constexpr unsigned roundsPerTurn = 8;

struct SimdGroupState {
  uint32_t resume = 0;
  SimdGroupStop stop = SimdGroupStop::Barrier;
  uint32_t stuck = 0; ///< The lanes that have been parked at each of the last `polls` polls.
  unsigned polls = 0;
  Clock::duration waited{};
};

/// What the reference engine needs to run one block. Stacks are costly to touch, so they are kept.
struct Fibers {
  StackPool stacks;
  Cluster cluster{stacks};
};

class SpareFibers {
public:
  std::unique_ptr<Fibers> take() {
    std::lock_guard lock(mutex);
    if (spares.empty())
      return std::make_unique<Fibers>();
    std::unique_ptr<Fibers> fibers = std::move(spares.back());
    spares.pop_back();
    return fibers;
  }

  void give(std::unique_ptr<Fibers> fibers) {
    std::lock_guard lock(mutex);
    if (spares.size() < workerCount())
      spares.push_back(std::move(fibers));
  }

private:
  std::mutex mutex;
  std::vector<std::unique_ptr<Fibers>> spares;
};

class SimdGroupBlock {
public:
  SimdGroupBlock(const VectorGrid &grid, std::byte *memory) : grid(grid), memory(memory) {}

  void run();
  /// Runs the block's threads on fibers, from `launch.kernel->entry`.
  void runThreads(const Launch &launch) const;

private:
  std::byte *localsOf(size_t simdGroup) const {
    return memory + simdGroup * (size_t{grid.form.localBytes} + grid.form.frameBytes);
  }
  std::byte *frameOf(size_t simdGroup) const { return localsOf(simdGroup) + grid.form.localBytes; }
  uint32_t resume(size_t simdGroup, std::byte *frame, SimdGroupSignals &with) const;
  void advance(size_t simdGroup);
  bool anyStopsFor(SimdGroupStop reason) const;
  void letOthersRun(bool progressed) const;
  void disband() const;
  static void continueAlone(const std::byte *block);

  const VectorGrid &grid;
  std::byte *memory;
  Cluster &carrier = *Cluster::running();
  const DeviceContext context = __warpcc_context;
  SimdGroupSignals signals;
  std::array<SimdGroupState, maxSimdGroups(lanesPerWarp / 2)> states;
};

uint32_t SimdGroupBlock::resume(size_t simdGroup, std::byte *frame, SimdGroupSignals &with) const {
  auto [column, row, plane, lanes] = grid.simdGroups[simdGroup];
  return grid.form.runSimdGroup(grid.launch.params, context.block.blockIdx.x, column, row, plane,
                                lanes, localsOf(simdGroup), frame, &with, states[simdGroup].resume);
}

void SimdGroupBlock::advance(size_t simdGroup) {
  SimdGroupState &state = states[simdGroup];
  Clock::time_point start = state.stuck ? Clock::now() : Clock::time_point();
  signals.stop = SimdGroupStop::Barrier;
  signals.parked = 0;
  uint32_t next = resume(simdGroup, frameOf(simdGroup), signals);
  if (uint32_t stuck = state.stuck & signals.parked) {
    state = {next, signals.stop, stuck, state.polls + 1, state.waited + (Clock::now() - start)};
    if (state.polls > minPollCount && state.waited * grid.simdGroups.size() > patience)
      state.stop = SimdGroupStop::Disband;
  } else {
    state = {next, signals.stop, signals.parked};
  }
}

bool SimdGroupBlock::anyStopsFor(SimdGroupStop reason) const {
  return std::any_of(
      states.begin(), states.begin() + grid.simdGroups.size(),
      [&](const auto &state) { return state.stop == reason && state.resume != simdGroupFinished; });
}

void SimdGroupBlock::letOthersRun(bool progressed) const {
  carrier.endTurn(progressed);
  __warpcc_context = context;
}

void SimdGroupBlock::run() {
  bool progressed = false;
  unsigned pollingRounds = 0;
  for (SimdGroupStop served = SimdGroupStop::Barrier;;) {
    // A round always runs to its end, so that no SIMD group is left in a barrier that has opened.
    for (size_t simdGroup = 0; simdGroup < grid.simdGroups.size(); ++simdGroup)
      if (states[simdGroup].stop == served && states[simdGroup].resume != simdGroupFinished) {
        advance(simdGroup);
        progressed |= states[simdGroup].stop == SimdGroupStop::Barrier;
      }
    if (anyStopsFor(SimdGroupStop::Disband))
      return disband();
    if (anyStopsFor(SimdGroupStop::Poll)) {
      served = SimdGroupStop::Poll;
      if (++pollingRounds % roundsPerTurn == 0)
        letOthersRun(std::exchange(progressed, false));
    } else if (anyStopsFor(SimdGroupStop::Barrier)) {
      served = SimdGroupStop::Barrier;
      signals.lastVotes = std::exchange(signals.votes, 0);
    } else {
      return;
    }
  }
}

void SimdGroupBlock::runThreads(const Launch &launch) const {
  // Never destroyed, since a static destructor may launch a kernel.
  static auto &spares = *new SpareFibers;
  FaultKind fault = FaultKind::OutOfMemory;
  {
    Grid threads(launch);
    std::unique_ptr<Fibers> fibers = spares.take();
    Cluster &cluster = fibers->cluster;
    fibers->stacks.reset(stackBytesFor(launch));
    if (cluster.start(threads, context.block.blockIdx, context.block.worker)) {
      cluster.standInFor(context.block);
      for (uint64_t seen = cluster.progress(); cluster.run() == Cluster::Outcome::Polling;)
        letOthersRun(std::exchange(seen, cluster.progress()) != cluster.progress());
      fault = threads.fault();
    }
    if (fault == FaultKind::None)
      spares.give(std::move(fibers));
  }
  if (fault != FaultKind::None)
    carrier.abandon(fault);
}

void SimdGroupBlock::disband() const {
  ++grid.history->disbandedBlocks;
  if (logsLaunches())
    fprintf(stderr, "warpcc: block %s of %s goes on one thread at a time\n",
            toString(context.block.blockIdx).c_str(), carrier.grid().kernelName().c_str());
  KernelRecord kernel = *grid.launch.kernel;
  kernel.entry = continueAlone;
  kernel.stackBytes = grid.form.stackBytes + grid.form.frameBytes;
  Launch launch = grid.launch;
  launch.kernel = &kernel;
  launch.params = reinterpret_cast<const std::byte *>(this);
  runThreads(launch);
}

void SimdGroupBlock::continueAlone(const std::byte *block) {
  const auto &self = *reinterpret_cast<const SimdGroupBlock *>(block);
  const VectorForm &form = self.grid.form;
  const ThreadContext &thread = __warpcc_context.thread;
  uint32_t length =
      form.layout == SimdGroupLayout::Ranks ? UINT32_MAX : self.context.block.blockDim.x;
  uint32_t x = thread.rank % length, columns = self.grid.simdGroups.back().column + 1;
  size_t simdGroup = thread.rank / length * columns + x / form.width;
  if (self.states[simdGroup].resume == simdGroupFinished)
    return;
  void *frame =
      __builtin_alloca_with_align(form.frameBytes + 1, simdGroupMemoryAlignment * CHAR_BIT);
  std::memcpy(frame, self.frameOf(simdGroup), form.frameBytes);
  SimdGroupSignals alone{.only = 1U << x % form.width};
  self.resume(simdGroup, static_cast<std::byte *>(frame), alone);
}

} // namespace

void runSimdGroupBySimdGroup(const VectorGrid &grid) {
  // On the stack, since a fault drops the carrier without unwinding it.
  size_t bytes = grid.simdGroups.size() * (size_t{grid.form.localBytes} + grid.form.frameBytes);
  void *memory = __builtin_alloca_with_align(bytes + 1, simdGroupMemoryAlignment * CHAR_BIT);
  SimdGroupBlock block(grid, static_cast<std::byte *>(memory));
  if (grid.history->favoursReference())
    return block.runThreads(grid.launch);
  ++grid.history->blocks;
  block.run();
}

} // namespace warpcc::cpu
