// The full checks on an access of device code. FastPaths.cpp handles the commonest ones.
//
// Most accesses are reads of a word that others have just read. Once further reads of a word can
// tell nothing new, it gets a mark, which compiled code tests by itself.
#include "runtime/check/GridChecker.h"
#include "runtime/check/MessageFormat.h"

#include <cstring>

namespace warpcc::check {
namespace {

/// A thread that gets this far is probably searching for something that the zeros never give it.
constexpr uint32_t maxInvalidAccesses = 1U << 20U;
constexpr size_t gridWorkspaceBytes = 8;

bool fits(uintptr_t offset, size_t bytes, size_t objectBytes) {
  return offset <= objectBytes && bytes <= objectBytes - offset;
}

Checker &checker() { return RunningThread().cluster.checker; }

Access describeAccess(Site &site, uintptr_t address, size_t bytes) {
  const RunningThread thread;
  return {thread.cluster.stampOf(thread.number, &site), address, bytes};
}

/// An invalid read gives zeros and an invalid write is lost, so that the run can find more.
void *divert(size_t bytes) {
  const RunningThread thread;
  std::unique_ptr<WatchedCluster::Scratch> &scratch = thread.cluster.scratch;
  if (bytes > sizeof *scratch || ++thread->invalidAccesses > maxInvalidAccesses)
    cpu::raiseFault(cpu::FaultKind::IllegalAddress, "too much invalid memory was accessed");
  if (!scratch)
    scratch = std::make_unique_for_overwrite<WatchedCluster::Scratch>();
  return std::memset(scratch->bytes, 0, bytes);
}

[[gnu::noinline]] void *overrun(Site &site, uintptr_t address, size_t bytes, int64_t offset,
                                size_t objectBytes, const char *object) {
  checker().reportOverrun(describeAccess(site, address, bytes), offset, objectBytes,
                          object + (" of " + counted(objectBytes, "byte")), nullptr);
  return divert(bytes);
}

[[gnu::noinline]] void *misaligned(Site &site, uintptr_t address, size_t bytes) {
  checker().reportMisaligned(describeAccess(site, address, bytes), site.alignment);
  return divert(bytes);
}

/// An atomic function is a header's code too, but the user chose its address.
bool isUsers(const Site &site) {
  const Frame *frame = site.frame;
  if (!frame)
    return false;
  while (frame->caller && (site.flags & Strong) && std::strstr(frame->function, "tomic"))
    frame = frame->caller;
  return checker().findings.symbolizer.isUsers(frame->file);
}

[[gnu::noinline]] void unwritten(Site &site, uintptr_t address, size_t bytes,
                                 const Region *region) {
  // CUB and its kin read spare elements of shared memory on purpose, and drop them.
  if (!region && !isUsers(site))
    std::atomic_ref(site.flags) &= ~NeedsValue;
  else
    checker().reportUnwritten(describeAccess(site, address, bytes), region);
}

[[gnu::noinline]] void race(Site &site, uintptr_t address, size_t bytes, const Region *region,
                            AccessTag earlier) {
  const RunningThread thread;
  const uint32_t other = thread.cluster.grid.order.outside.work->threadOf(earlier);
  // Cooperative groups let all of a warp's lanes store the one value that they have agreed on.
  const bool isWarpsStore = !region && &checker().sites.of(earlier) == &site &&
                            (other ^ thread.number) < cpu::lanesPerWarp;
  if (!isWarpsStore || isUsers(site))
    checker().reportRace(describeAccess(site, address, bytes), earlier, region);
}

[[gnu::noinline]] void synchronize(uint32_t flags, uintptr_t address, bool isShared) {
  const RunningThread thread;
  if (flags & Observes)
    thread.cluster.order.receive(thread.number, address);
  if (flags & Releases)
    thread.fence(flags & BlockScope);
  if (flags & Writes)
    thread.cluster.order.send(thread.number, address, isShared || (flags & BlockScope));
}

[[gnu::noinline]] void openView(Site &site, size_t bytes, const Region &region) {
  const WatchedGrid &grid = RunningThread().cluster.grid;
  Cells cells = region.shadow.cellsAt(region.base);
  cells.floor = grid.order.outside.horizon;
  cells.lowestWrite = region.mayBeUnwritten();
  cells.mark = grid.mark;
  cells.isReadOnly = grid.onlyReads(region);
  cells.isUndisturbed = cells.isReadOnly && !cells.lowestWrite && grid.order.outside.isAlone();
  cells.isContended = grid.isParallel && !cells.isReadOnly;
  checker().views.open(site, {region.bytes - bytes + 1, region.base, region.bytes, cells});
}

bool isPlainWholeWord(AccessTag stamp) { return (stamp & (strongBit | wholeWord)) == wholeWord; }

/// Nothing orders two clusters of such a grid, so whoever else uses the word races with one of them.
bool areOfTwoClusters(const WatchedCluster &cluster, AccessTag one, AccessTag other) {
  const Timeline &timeline = cluster.checker.timeline;
  if (cluster.grid.communicates || std::min(one, other) < cluster.grid.order.outside.horizon)
    return false;
  const Actor first = timeline.actorOf(one), second = timeline.actorOf(other);
  return first.work == cluster.order.actor.work && second.work == first.work &&
         first.cluster != second.cluster;
}

/// May a word of global memory get the grid's mark, now that a read has found `rival` kept in it?
[[gnu::always_inline]] inline bool isSettled(const WatchedCluster &cluster, const Region &region,
                                             ShadowCell cell, AccessTag now, AccessTag rival) {
  const WorkOrder &outside = cluster.grid.order.outside;
  if (!cluster.grid.onlyReads(region) &&
      !(isPlainWholeWord(rival) && isPlainWholeWord(now) && areOfTwoClusters(cluster, rival, now)))
    return false;
  const AccessTag write = RaceDetector::load(cell.write);
  if (write < outside.horizon)
    return !(rival & strongBit) && (write || !region.mayBeUnwritten());
  const uint32_t writer = outside.timeline->actorOf(write).work;
  return !(rival & strongBit) && writer != outside.index && outside.hasFinished(writer);
}

[[gnu::noinline]] void *inRegion(Site &site, uintptr_t address, size_t bytes,
                                 const Region &region) {
  const uint32_t flags = site.flags;
  if (flags & Strong)
    synchronize(flags, address, false);
  const RunningThread thread;
  const WatchedCluster &cluster = thread.cluster;
  const WatchedGrid &grid = cluster.grid;
  RaceDetector recorder{cluster.accessor, cluster.stampOf(thread.number, &site), flags,
                        grid.order.outside.horizon};
  recorder.isContended = grid.isParallel;
  auto visit = [&](ShadowCell cell, AccessTag now) __attribute__((always_inline)) {
    if (RaceDetector::isPlainWrite(flags))
      return recorder.addWrite(cell, now);
    if (flags & Strong) {
      if (flags & Observes)
        recorder.forgetAtomics(cell, now);
      // Cores would take the cell from one another at each atomic.
      const AccessTag kept = RaceDetector::load(cell.kept),
                      latest = RaceDetector::load(cell.latest);
      const bool areBothSameAccess = ((kept ^ now) | (latest ^ now)) << (64 - momentShift) == 0;
      if (!(flags & BlockScope) && areBothSameAccess && areOfTwoClusters(cluster, kept, latest))
        recorder.compareWithWrite(cell, now);
      else
        recorder.addOther(cell, now);
    } else if (std::atomic_ref mark(cell.mark); mark.load(std::memory_order_relaxed) == grid.mark) {
      recorder.anyWritten = true;
    } else if (isSettled(cluster, region, cell, now, recorder.addOther(cell, now))) {
      mark.store(grid.mark, std::memory_order_relaxed);
    }
  };
  region.shadow.forEachWord(address - region.base, bytes, recorder.stamp, visit);
  if (recorder.racing) [[unlikely]]
    race(site, address, bytes, &region, recorder.racing);
  if (!recorder.anyWritten && (flags & NeedsValue) && region.mayBeUnwritten()) [[unlikely]]
    unwritten(site, address, bytes, &region);
  // A kernel may free its heap's memory, and the view would stay open.
  if ((flags & WantsView) && !SiteCacheTable::isOpen(site) && region.type != Region::DeviceHeap &&
      region.base % wordBytes == 0 && (!site.object || site.objectBytes == region.bytes))
    openView(site, bytes, region);
  return reinterpret_cast<void *>(address);
}

size_t objectBytesOf(const Site &site) {
  return site.flags & DynamicShared ? __warpcc_context.block.dynamicSharedBytes : site.objectBytes;
}

[[gnu::noinline]] void *inSharedWindow(Site &site, uintptr_t address, size_t bytes) {
  const cpu::BlockContext &block = __warpcc_context.block;
  const size_t inWindow = address - uintptr_t(block.sharedWindow);
  const size_t offset = inWindow % cpu::sharedSlotBytes;
  const bool isInUse =
      (offset >= cpu::groupScratchStart && fits(offset, bytes, block.sharedEnd)) ||
      (offset >= cpu::linkedSharedStart && fits(offset, bytes, cpu::sharedSlotBytes));
  if (!site.object && !isInUse)
    return overrun(site, address, bytes, offset - cpu::reservedSharedBytes,
                   block.sharedEnd - cpu::reservedSharedBytes, "the block's shared memory");

  const uint32_t flags = site.flags;
  if (flags & Strong)
    synchronize(flags, address, true);
  const RunningThread thread;
  const WatchedCluster &cluster = thread.cluster;
  const Cells &cells = __warpcc_check_running.shared;
  RaceDetector recorder{cluster.accessor, cluster.stampOf(thread.number, &site), flags, cells.floor,
                        cells.lowestWrite};
  auto visit = [&](ShadowCell cell, AccessTag now) __attribute__((always_inline)) {
    if (flags & (Writes | Strong))
      cell.mark = 0;
    if (RaceDetector::isPlainWrite(flags))
      return recorder.addWrite(cell, now);
    if (flags & Observes)
      recorder.forgetAtomics(cell, now);
    // Until the clock ticks, a write by any thread races with one of two readers.
    const AccessTag rival = recorder.addOther(cell, now);
    if (rival && !((rival | now) & strongBit) && cell.write >= recorder.oldest &&
        cell.write < recorder.floor)
      cell.mark = cells.mark;
  };
  cluster.shared.forEachWord(inWindow, bytes, recorder.stamp, visit);
  if (recorder.racing) [[unlikely]]
    race(site, address, bytes, nullptr, recorder.racing);
  if (!recorder.anyWritten && (flags & NeedsValue)) [[unlikely]]
    unwritten(site, address, bytes, nullptr);
  return reinterpret_cast<void *>(address);
}

[[gnu::noinline]] void *elsewhere(Site &site, uintptr_t address, size_t bytes, uintptr_t base) {
  const auto &[own, block, position] = __warpcc_context;
  void *valid = reinterpret_cast<void *>(address);
  if (fits(address - uintptr_t(own.stackBottom), bytes, own.stackTop - own.stackBottom) ||
      fits(address - uintptr_t(block.params), bytes, block.paramBytes))
    return valid;
  if (block.gridWorkspace &&
      fits(address - uintptr_t(block.gridWorkspace), bytes, gridWorkspaceBytes)) {
    if (site.flags & Strong)
      synchronize(site.flags, address, false);
    return valid;
  }
  // An allocation has nothing next to it, so a pointer into it is for it alone, wherever an
  // index leads. Variables do have neighbours, and a pointer to one's end is also to the next.
  const Regions &regions = checker().regions;
  Region *region = isInArena(base) ? regions.find(base) : nullptr;
  if (!region)
    region = regions.nearest(address);
  if (!region || !region->holds(address, bytes)) {
    checker().reportInvalid(describeAccess(site, address, bytes), region);
    return divert(bytes);
  }
  std::atomic_ref(site.lastRegion).store(region, std::memory_order_relaxed);
  return inRegion(site, address, bytes, *region);
}

} // namespace

void *locateAndCheck(Site &site, uintptr_t address, size_t bytes, uintptr_t base) {
  const cpu::BlockContext &block = __warpcc_context.block;
  if (address - uintptr_t(block.sharedWindow) < block.sharedWindowBytes)
    return inSharedWindow(site, address, bytes);
  const Region *region = std::atomic_ref(site.lastRegion).load(std::memory_order_relaxed);
  if (region && region->holds(address, bytes) && region->isPointedAtBy(base))
    return inRegion(site, address, bytes, *region);
  return elsewhere(site, address, bytes, base);
}

void GridChecker::accessed(const void *address, size_t bytes) {
  if (Site *site = RunningThread()->at)
    __warpcc_check_memory(site, const_cast<void *>(address), bytes, address);
}

} // namespace warpcc::check

using namespace warpcc::check;

void *__warpcc_check_memory(Site *where, void *pointer, uint64_t bytes, const void *origin) {
  Site &site = *where;
  const auto address = uintptr_t(pointer), base = uintptr_t(origin);
  if (bytes == 0) [[unlikely]]
    return pointer;
  if (site.object && !fits(address - base, bytes, objectBytesOf(site))) [[unlikely]]
    return overrun(site, address, bytes, address - base, objectBytesOf(site), site.object);
  if (address & (site.alignment - 1)) [[unlikely]]
    return misaligned(site, address, bytes);
  if (site.flags & Private)
    return pointer;
  if (site.flags & RunsOnce) {
    const RunningThread thread;
    thread->lastRunOnce = &site;
    if (thread.block().skippedTo == &site) [[unlikely]]
      reportSkippedBarrier(thread);
  }
  return locateAndCheck(site, address, bytes, base);
}
