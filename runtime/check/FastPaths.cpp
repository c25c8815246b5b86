// Records a plain access to words that nobody else is using, which is most of those that compiled
// code cannot dismiss by itself. Anything else goes to the full checks, which start afresh.
#include "runtime/check/GridChecker.h"

namespace warpcc::check {
namespace {

template <class T> std::atomic_ref<T> at(uintptr_t address) {
  return std::atomic_ref(*reinterpret_cast<T *>(address));
}

template <bool IsWrite>
[[gnu::always_inline]] inline bool claim(const Cells &cells, uintptr_t word, AccessTag now) {
  auto slot = [&](uintptr_t origin) { return at<AccessTag>(origin + 2 * word); };
  const AccessTag floor = cells.floor;
  auto precedes = [&](AccessTag earlier) {
    return earlier < floor || !((earlier ^ now) & (~AccessTag{0} << momentShift | strongBit)) ||
           __warpcc_check_running.cluster->accessor.isKnownFinished(earlier);
  };
  const std::atomic_ref own = slot(IsWrite ? cells.writes : cells.kept);
  AccessTag before = own;
  const bool isOfOtherBytes = IsWrite && !(before & now & wholeWord);
  if (!precedes(before) && !isOfOtherBytes)
    return false;
  // As in Recorder, the other stamps are read only once this one is in.
  if (!cells.isContended) {
    own.store(now, std::memory_order_relaxed);
  } else if (before != now) {
    // A locked instruction waits for its cache line, and the next threads use the next words.
    asm("prefetchw 512(%0)" ::"r"((IsWrite ? cells.writes : cells.kept) + 2 * word));
    if (!own.compare_exchange_strong(before, now))
      return false;
  }
  const AccessTag other = slot(IsWrite ? cells.kept : cells.writes), latest = slot(cells.latest);
  const bool mayConflict = IsWrite || (latest & strongBit);
  if (!precedes(other) || (mayConflict && !precedes(latest)) ||
      (!IsWrite && other < cells.lowestWrite))
    return false;
  if (!IsWrite && cells.isReadOnly)
    at<Mark>(cells.marks + word).store(cells.mark, std::memory_order_relaxed);
  return true;
}

template <bool IsWrite>
[[gnu::noinline]] void recordAnySize(Site &site, uintptr_t address, size_t bytes,
                                     const Cells &cells, AccessTag now) {
  now |= ((1U << std::min<size_t>(bytes, wordBytes)) - 1) << address % wordBytes;
  for (uintptr_t word = address - address % wordBytes; word < address + bytes; word += wordBytes)
    if (!claim<IsWrite>(cells, word, now))
      return void(locateAndCheck(site, address, bytes, address));
}

template <bool IsWrite>
[[gnu::always_inline]] inline void record(Site &site, uintptr_t address, size_t bytes,
                                          const Cells &cells) {
  const AccessTag siteBits = std::atomic_ref(site.stampBits).load(std::memory_order_acquire);
  const AccessTag now =
      __warpcc_check_running.now | AccessTag{RunningThread().number} << momentShift | siteBits;
  if (siteBits && bytes != wordBytes)
    recordAnySize<IsWrite>(site, address, bytes, cells, now);
  else if (!siteBits || !claim<IsWrite>(cells, address, now | wholeWord)) [[unlikely]]
    locateAndCheck(site, address, bytes, address);
}

} // namespace
} // namespace warpcc::check

using namespace warpcc::check;

void __warpcc_check_read(Site *site, void *address, uint64_t bytes, const Cells *cells) {
  record<false>(*site, uintptr_t(address), bytes, *cells);
}

void __warpcc_check_write(Site *site, void *address, uint64_t bytes, const Cells *cells) {
  record<true>(*site, uintptr_t(address), bytes, *cells);
}
