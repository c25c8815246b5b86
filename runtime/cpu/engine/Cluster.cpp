#include "runtime/cpu/engine/Cluster.h"

#include <utility>

constinit thread_local warpcc::cpu::DeviceContext __warpcc_context{};

namespace warpcc::cpu {

/// Polls after which other clusters get a turn.
constexpr unsigned pollsPerTurn = 256;

constinit thread_local Cluster *Cluster::active = nullptr;

void Cluster::layOutThreads(Dim3 blockDim, size_t blockCount) {
  if (blocks.size() == blockCount && laidOutFor.x == blockDim.x && laidOutFor.y == blockDim.y &&
      laidOutFor.z == blockDim.z)
    return;
  laidOutFor = blockDim;
  uint32_t threads = blockDim.volume();
  size_t warpsPerBlock = (threads + lanesPerWarp - 1) / lanesPerWarp;
  blocks.resize(blockCount);
  warps.resize(blockCount * warpsPerBlock);
  for (size_t i = 0; i < blockCount; ++i) {
    Block &block = blocks[i];
    block.warps = std::span(warps).subspan(i * warpsPerBlock, warpsPerBlock);
    for (uint32_t rank = 0; rank < threads; ++rank) {
      Warp &home = block.warps[rank / lanesPerWarp];
      home.block = &block;
      home.lanes[rank % lanesPerWarp] = {.context = {indexOfRank(rank, blockDim), rank}};
    }
  }
}

bool Cluster::start(Grid &grid, Dim3 index, unsigned workerIndex) {
  const Launch &launch = grid.launch();
  size_t blockCount = launch.cluster.volume();
  if (!sharedWindow || sharedWindow->size() < blockCount * sharedSlotBytes)
    sharedWindow = std::make_unique<Mapping>(blockCount * sharedSlotBytes);
  if (!sharedWindow->data())
    return false;
  owner = &grid;
  layOutThreads(launch.block, blockCount);
  for (uint32_t rank = 0; Block &block : blocks) {
    block.context = grid.blockContext(index, rank);
    block.context.sharedWindow = sharedWindow->data();
    block.context.sharedOrigin = rank++ * sharedSlotBytes;
    block.context.shared = sharedWindow->data() + block.context.sharedOrigin;
    block.context.dynamicShared = block.context.shared + block.context.dynamicSharedStart;
    block.context.sharedWindowBytes = blockCount * sharedSlotBytes;
    block.context.worker = workerIndex;
    block.liveWarps = block.warps.size();
    for (uint32_t unplaced = launch.block.volume(); Warp &each : block.warps) {
      each.live = each.ready = unplaced >= lanesPerWarp ? ~0U : (1U << unplaced) - 1;
      each.overtakes = 0;
      unplaced -= lanesPerWarp;
    }
  }
  warp = warps.data();
  liveThreads = blockCount * launch.block.volume();
  clusterArrivals = 0;
  return true;
}

Cluster::Outcome Cluster::run() {
  GridObserver *observer = owner->observer();
  if (observer)
    observer->turnStarted(blocks);
  Outcome outcome = runTimeSlice();
  if (observer)
    observer->turnEnded(outcome == Outcome::Finished);
  return outcome;
}

Cluster::Outcome Cluster::runTimeSlice() {
  Cluster *carrier = std::exchange(active, this);
  publishedBlock = nullptr;
  pollsLeft = pollsPerTurn;
  if (Thread *first = pickNext())
    switchTo(first, worker);
  active = carrier;
  if (owner->failed())
    return Outcome::Faulted;
  if (liveThreads == 0)
    return Outcome::Finished;
  if (pollsLeft == 0)
    return Outcome::Polling;
  owner->fail(FaultKind::Deadlock, describeDeadlock());
  return Outcome::Faulted;
}

Thread *Cluster::pickNext() {
  if (!warp->ready) [[unlikely]]
    return pickFromAnyWarp();
  Thread *next = &warp->lanes[std::countr_zero(warp->ready)];
  warp->ready &= warp->ready - 1;
  return next;
}

/// A warp keeps running until it blocks or polls. Null means that the worker takes over.
Thread *Cluster::pickFromAnyWarp() {
  for (size_t blocked = 0; blocked < warps.size(); ++blocked) {
    if (!warp->ready && warp->exchanging)
      completePartialExchanges(*warp);
    bool polled = !warp->ready && warp->converging && releaseConverged(*warp);
    if (warp->ready && !polled)
      return pickNext();
    warp = warp == &warps.back() ? warps.data() : warp + 1;
    if (!polled)
      continue;
    if (--pollsLeft == 0)
      break;
    blocked = -1;
  }
  return nullptr;
}

void Cluster::makeCurrent(Thread &next) {
  thread = &next;
  __warpcc_context.thread = next.context;
  if (publishedBlock != warp->block) [[unlikely]] {
    publishedBlock = warp->block;
    __warpcc_context.block = publishedBlock->context;
  }
}

void Cluster::switchTo(Thread *next, Fiber &saved) {
  if (next && !next->fiber) [[unlikely]] {
    if (std::byte *stack = stacks.take()) {
      next->context.stackBottom = stack;
      next->context.stackTop = stack + stacks.stackBytes();
      next->fiber = Fiber(stack, stacks.stackBytes(), fiberMain);
    } else {
      owner->fail(FaultKind::OutOfMemory, "no memory for the stacks of " + owner->kernelName());
      if (&saved == &worker)
        return;
      next = nullptr;
    }
  }
  if (next)
    makeCurrent(*next);
  (next ? next->fiber : worker).resume(saved, &saved == &finishedFiber);
}

void Cluster::suspend() {
  Thread *self = thread;
  if (Thread *next = pickNext(); next != self)
    switchTo(next, self->fiber);
}

/// Those who wait for this thread stop doing so.
void Cluster::retireThread() {
  Warp &home = *warp;
  thread->fiber = {};
  thread->lastError = 0;
  home.live &= ~thread->bit();
  --liveThreads;
  ++events;
  if (home.exchanging) [[unlikely]]
    for (unsigned lane : Lanes{home.exchanging})
      if (home.exchanging >> lane & 1)
        completeIfAllArrived(home, home.lanes[lane]);
  if (home.atBarrier) [[unlikely]]
    arriveIfWarpIsAtBarrier(home);
  if (!home.live) {
    --home.block->liveWarps;
    for (unsigned id : Lanes{home.block->barriersInUse})
      releaseIfComplete(*home.block, id);
  }
  if (clusterArrivals) [[unlikely]] {
    if (std::exchange(thread->clusterPhase, 0) == clusterPhase + 1)
      --clusterArrivals;
    releaseClusterBarrierIfComplete();
  }
}

void Cluster::leaveFiber(Thread *next) {
  // If `next` has no fiber yet it gets this stack, whose top holds only frames that are dead.
  stacks.give(thread->context.stackBottom);
  switchTo(next, finishedFiber);
  __builtin_unreachable();
}

void Cluster::fiberMain(Fiber::Transfer) {
  Cluster &self = *active;
  auto *entry = self.owner->launch().kernel->entry;
  const std::byte *params = self.owner->launch().params;
  for (;;) {
    entry(params);
    self.retireThread();
    Thread *next = self.pickNext();
    if (!next || next->fiber)
      self.leaveFiber(next);
    next->context.stackBottom = self.thread->context.stackBottom;
    next->context.stackTop = self.thread->context.stackTop;
    self.makeCurrent(*next);
  }
}

void Cluster::endTurn(bool progressed) {
  events += progressed;
  pollsLeft = 1;
  converge(0, true);
}

void Cluster::exitThread() {
  retireThread();
  leaveFiber(pickNext());
}

void Cluster::abandon(FaultKind kind) {
  owner->fail(kind, "");
  leaveFiber(nullptr);
}

} // namespace warpcc::cpu

void __warpcc_exit() { warpcc::cpu::Cluster::running()->exitThread(); }
