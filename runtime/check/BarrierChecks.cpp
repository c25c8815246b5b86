// The checks on barriers and warp collectives, and on the faults that stop a grid.
#include "runtime/check/GridChecker.h"
#include "runtime/check/MessageFormat.h"

namespace warpcc::check {

using cpu::lanesPerWarp;

constexpr const char *barrierRemedy =
    "every thread of a block must reach the same __syncthreads(). Move it out of the branch or "
    "loop whose condition differs between threads.";

void reportSkippedBarrier(const RunningThread &thread) {
  WatchedBlock &block = thread.block();
  Checker &checker = thread.cluster.checker;
  block.skippedTo = nullptr;
  checker.report(Kind::Barrier, block.waiter, [&](Finding &finding) {
    finding.message = "only some of the block's threads reach this barrier";
    finding.notes.push_back(checker.describe(block.skipper, "Others go round it, as in"));
    finding.remedy = barrierRemedy;
  });
}

/// Returns the number of a thread that waits, if any does.
static std::optional<uint32_t> compareBarriers(WatchedCluster &cluster, const cpu::Block &block) {
  const cpu::Thread *first = nullptr;
  std::optional<uint32_t> waiter;
  for (const cpu::Warp &warp : block.warps)
    for (unsigned lane : cpu::Lanes{warp.live}) {
      if (!first) {
        first = &warp.lanes[lane];
        waiter = WatchedCluster::numberOf(warp, lane);
      }
      // Numbered barriers are there to be reached from different places.
      if (warp.lanes[lane].site == first->site || first->argument != 0) [[likely]]
        continue;
      cluster.checker.report(Kind::Barrier, cluster.stampOf(*waiter), [&](Finding &finding) {
        finding.message = "the block's threads wait at different barriers";
        finding.notes.push_back(cluster.checker.describe(
            cluster.stampOf(WatchedCluster::numberOf(warp, lane)), "The other is in"));
        finding.remedy = barrierRemedy;
      });
      return waiter;
    }
  return waiter;
}

static void noteSkipper(WatchedCluster &cluster, const cpu::Block &block, uint32_t waiter) {
  WatchedBlock &state = cluster.blocks[block.context.clusterRank];
  const uint32_t end = WatchedCluster::numberOf(block.context, block.context.blockDim.volume());
  for (const cpu::Warp &warp : block.warps)
    for (unsigned lane : cpu::Lanes{~warp.live}) {
      const uint32_t exited = WatchedCluster::numberOf(warp, lane);
      if (state.skippedTo || exited >= end)
        return;
      if (Site *site = cluster.threads[exited].lastRunOnce) {
        state.skippedTo = site;
        state.skipper = cluster.stampOf(exited, site);
        state.waiter = cluster.stampOf(waiter);
      }
    }
}

void GridChecker::onBlockBarrier(const cpu::Block &block) {
  WatchedCluster &cluster = *__warpcc_check_running.cluster;
  if (const std::optional<uint32_t> waiter = compareBarriers(cluster, block))
    noteSkipper(cluster, block, *waiter);
  cluster.order.meetBlock(WatchedCluster::numberOf(block.context));
  cluster.publish();
}

void GridChecker::lanesMet(const cpu::Warp &warp, uint32_t members) {
  WatchedCluster &cluster = *__warpcc_check_running.cluster;
  // Other lanes often read what is not there and drop it. The first one's result is what counts.
  [[assume(members != 0)]];
  const unsigned lane = std::countr_zero(members);
  const cpu::Thread &first = warp.lanes[lane];
  if (cpu::WarpOp(first.op) == cpu::WarpOp::Shuffle && !(members >> first.argument & 1))
    cluster.threads[WatchedCluster::numberOf(warp, lane)].absentSource = int(first.argument);
  cluster.order.meetLanes(WatchedCluster::numberOf(warp, 0), members);
  cluster.publish();
}

/// A warp's collective is more often to blame than the barrier that the rest wait at.
static AccessTag whereStuck(const WatchedCluster &cluster) {
  for (cpu::LaneMask cpu::Warp::*lanes : {&cpu::Warp::exchanging, &cpu::Warp::live})
    for (const cpu::Block &block : cluster.engineBlocks)
      for (const cpu::Warp &warp : block.warps)
        if (warp.*lanes)
          return cluster.stampOf(WatchedCluster::numberOf(warp, std::countr_zero(warp.*lanes)));
  return cluster.order.start;
}

void GridChecker::faulted(cpu::FaultKind kind, const std::string &report) {
  using enum cpu::FaultKind;
  if (kind == Deadlock && report.empty())
    return; // The checker found it.
  AccessTag where = grid->order.outside.work->start;
  if (kind == Deadlock) {
    where = whereStuck(*__warpcc_check_running.cluster);
  } else if (cpu::Cluster::running()) {
    const RunningThread thread;
    where = thread.cluster.stampOf(thread.number,
                                   kind == Trap || kind == Assert ? thread->at : nullptr);
  }
  checker.report(kind == Deadlock ? Kind::Deadlock : Kind::Fault, where, [&](Finding &finding) {
    finding.message = kind == Assert     ? "an assertion failed"
                      : kind == Deadlock ? "no thread can go on" + report.substr(report.find('\n'))
                                         : report.substr(0, report.find('\n'));
    finding.remedy = kind == Deadlock
                         ? "every thread that a barrier counts, and every lane that a mask names, "
                           "must reach it or exit. Take the mask from __ballot_sync before the "
                           "branch, or move the call out of the branch."
                         : "mend this first. It stops the kernel, and every later CUDA call fails.";
  });
}

} // namespace warpcc::check

using namespace warpcc::check;

void __warpcc_check_at(Site *site) {
  const RunningThread thread;
  thread->at = site;
  thread->absentSource = -1;
  thread.cluster.stillness.madeProgress = true;
}

void __warpcc_check_warp_mask(uint32_t mask) {
  const RunningThread thread;
  const unsigned lane = thread.number % lanesPerWarp;
  if (!(mask >> lane & 1)) [[unlikely]]
    thread.cluster.checker.report(Kind::WarpMask, thread.stamp(), [&](Finding &finding) {
      finding.message = "lane " + std::to_string(lane) + " makes this call, but its mask " +
                        hex(mask) + " leaves it out";
      finding.remedy = "the mask must name every lane that makes the call: 0xffffffff for a whole "
                       "warp, or the result of __ballot_sync before a branch.";
    });
}

void __warpcc_check_shuffle_used() {
  const RunningThread thread;
  if (thread->absentSource >= 0) [[unlikely]]
    thread.cluster.checker.report(Kind::WarpMask, thread.stamp(), [&](Finding &finding) {
      finding.message = "a shuffle reads lane " + std::to_string(thread->absentSource) +
                        ", which takes no part in it, so the value is undefined";
      finding.remedy = "let all 32 lanes take part, with a neutral value for those that have no "
                       "data, or use the result only if the source lane is in the mask.";
    });
}

void __warpcc_check_fence(uint32_t blockScope) { RunningThread().fence(blockScope); }

void __warpcc_check_arrive(uint64_t key) {
  const RunningThread thread;
  thread.fence(true);
  thread.cluster.order.send(thread.number, key, true);
}

void __warpcc_check_depart(uint64_t key) {
  const RunningThread thread;
  thread.cluster.order.receive(thread.number, key);
}
