// Barriers of a block and of a cluster. As on a GPU, a block's barrier counts whole warps: a warp
// arrives once each of its lanes has arrived or exited.
#include "runtime/cpu/engine/Cluster.h"

#include <utility>

namespace warpcc::cpu {

uint32_t Cluster::barrier(BarrierOp op, uint32_t id, uint32_t count, bool predicate,
                          const char *site) {
  if (id >= barriersPerBlock || count % lanesPerWarp != 0) [[unlikely]]
    raiseFault(FaultKind::IllegalInstruction,
               "barrier %u for %u threads: a block has 16 barriers, and they count whole warps", id,
               count);
  Thread &self = *thread;
  self.op = uint32_t(op);
  self.argument = id;
  self.mask = count;
  self.value = predicate;
  self.site = site;
  warp->atBarrier |= self.bit();
  if (warp->atBarrier == warp->live)
    arriveIfWarpIsAtBarrier(*warp);
  suspend();
  return self.result;
}

void Cluster::arriveIfWarpIsAtBarrier(Warp &arriving) {
  if (arriving.atBarrier != arriving.live)
    return;
  const Thread &first = arriving.lanes[std::countr_zero(arriving.live)];
  uint32_t id = first.argument, votes = 0;
  LaneMask passing = 0;
  for (unsigned lane : Lanes{arriving.live}) {
    const Thread &each = arriving.lanes[lane];
    if (each.argument != id)
      return;
    votes += each.value;
    passing |= LaneMask{BarrierOp(each.op) == BarrierOp::Arrive} << lane;
  }
  Block &block = *arriving.block;
  Barrier &state = block.barriers[id];
  block.barriersInUse |= 1U << id;
  ++state.arrivedWarps;
  state.expectedWarps = first.mask / lanesPerWarp;
  state.voters += std::popcount(arriving.live);
  state.votes += votes;
  arriving.ready |= passing;
  arriving.inBarrier = std::exchange(arriving.atBarrier, 0) & ~passing;
  if (arriving.inBarrier)
    state.waitingWarps |= 1U << (&arriving - block.warps.data());
  releaseIfComplete(block, id);
}

static uint32_t reduction(BarrierOp op, const Barrier &state) {
  if (op == BarrierOp::All)
    return state.votes == state.voters;
  return op == BarrierOp::Any ? state.votes != 0 : state.votes;
}

void Cluster::releaseIfComplete(Block &block, uint32_t id) {
  Barrier &state = block.barriers[id];
  if (state.arrivedWarps < (state.expectedWarps ? state.expectedWarps : block.liveWarps) &&
      block.liveWarps != 0)
    return;
  if (owner->observer() && !state.expectedWarps)
    owner->observer()->onBlockBarrier(block);
  for (unsigned index : Lanes{state.waitingWarps}) {
    Warp &released = block.warps[index];
    for (unsigned lane : Lanes{released.inBarrier})
      released.lanes[lane].result = reduction(BarrierOp(released.lanes[lane].op), state);
    released.ready |= std::exchange(released.inBarrier, 0);
  }
  // Going on from the first warp keeps the threads in the order of their ranks.
  if (!state.expectedWarps)
    warp = block.warps.data();
  state = {};
  block.barriersInUse &= ~(1U << id);
  ++events;
}

void Cluster::arriveAtClusterBarrier() {
  thread->clusterPhase = clusterPhase + 1;
  ++clusterArrivals;
  releaseClusterBarrierIfComplete();
}

void Cluster::waitAtClusterBarrier(const char *site) {
  if (thread->clusterPhase <= clusterPhase)
    return;
  thread->site = site;
  warp->atClusterBarrier |= thread->bit();
  suspend();
}

void Cluster::releaseClusterBarrierIfComplete() {
  if (clusterArrivals < liveThreads)
    return;
  clusterArrivals = 0;
  ++clusterPhase;
  ++events;
  for (Warp &each : warps)
    each.ready |= std::exchange(each.atClusterBarrier, 0);
}

namespace {

/// An object of PTX's mbarrier instructions. Only threads of one cluster use it.
struct MemoryBarrier {
  uint64_t expected : 20, pending : 20;
  int64_t bytes : 23;
  uint64_t phase : 1;
};

} // namespace
} // namespace warpcc::cpu

using namespace warpcc::cpu;

uint32_t __warpcc_barrier(BarrierOp op, uint32_t id, uint32_t count, uint32_t predicate,
                          const char *site) {
  return Cluster::running()->barrier(op, id, count, predicate, site);
}

void __warpcc_cluster_arrive() { Cluster::running()->arriveAtClusterBarrier(); }
void __warpcc_cluster_wait(const char *site) { Cluster::running()->waitAtClusterBarrier(site); }

void __warpcc_mbarrier_init(uint64_t *barrier, uint32_t count) {
  *barrier = std::bit_cast<uint64_t>(MemoryBarrier{count, count, 0, 0});
}

uint64_t __warpcc_mbarrier_update(uint64_t *barrier, int32_t bytes, uint32_t arrivals,
                                  uint32_t drops) {
  auto state = std::bit_cast<MemoryBarrier>(*barrier);
  state.bytes += bytes;
  state.expected -= drops;
  state.pending -= arrivals;
  if (state.pending == 0 && state.bytes == 0) {
    state.phase ^= 1;
    state.pending = state.expected;
  }
  return std::exchange(*barrier, std::bit_cast<uint64_t>(state));
}

uint32_t __warpcc_mbarrier_test(const uint64_t *barrier, uint32_t parity) {
  return std::bit_cast<MemoryBarrier>(*barrier).phase != (parity & 1);
}

uint32_t __warpcc_mbarrier_pending(uint64_t state) {
  return std::bit_cast<MemoryBarrier>(state).pending;
}
