// Compares an access with what each of its words remembers, and adds it there.
//
// Clusters on two host threads may be at one word at once. Each first swaps its stamp in, with a
// locked instruction, and only then reads the word's other stamps. So at least one sees the other.
#pragma once

#include "runtime/check/HappensBefore.h"
#include "runtime/check/SiteNumbers.h"

namespace warpcc::check {

/// Who makes an access: a thread of a cluster, or with no cluster, a copy or the host.
struct Accessor {
  const SiteNumbers &sites;
  const WorkOrder &work;
  const ClusterOrder *cluster = nullptr;

  /// Some spans of other work that have been found to be finished, each at its remainder.
  mutable std::array<uint32_t, 16> finishedSpans{};

  bool isKnownFinished(AccessTag earlier) const {
    return finishedSpans[(earlier >> spanShift) % finishedSpans.size()] == earlier >> spanShift;
  }

  bool follows(AccessTag earlier, AccessTag now) const {
    const uint32_t other = work.timeline->actorOf(earlier).work;
    if (other != work.index && work.hasFinished(other)) {
      finishedSpans[(earlier >> spanShift) % finishedSpans.size()] = earlier >> spanShift;
      return true;
    }
    return cluster ? cluster->precedes(earlier, work.work->threadOf(now)) : other == work.index;
  }

  [[gnu::noinline]] bool races(AccessTag earlier, AccessTag now) const {
    const uint32_t one = sites.of(earlier).flags, other = sites.of(now).flags;
    const Timeline &timeline = *work.timeline;
    const bool isAtomic =
        (one & other & Strong) &&
        (!((one | other) & BlockScope) || timeline.actorOf(earlier) == timeline.actorOf(now));
    return ((one | other) & Writes) && !isAtomic && !follows(earlier, now);
  }
};

struct RaceDetector {
  const Accessor &accessor;
  AccessTag stamp; ///< With no bytes yet.
  uint32_t flags;
  Time floor;      ///< Every earlier access is ordered before this one.
  Time oldest = 1; ///< Earlier stamps are left from another use of the cells.
  bool isContended = false;

  AccessTag racing = 0;
  bool anyWritten = false;

  static bool isPlainWrite(uint32_t flags) { return (flags & (Writes | Strong)) == Writes; }

  [[gnu::always_inline]] void addWrite(ShadowCell cell, AccessTag now) {
    const AccessTag write = put(cell.write, now);
    compare(load(cell.latest), now);
    compare(load(cell.kept), now);
    compare(write, now);
  }

  /// Returns the kept access if it is not ordered before this one, and otherwise 0.
  [[gnu::always_inline]] AccessTag addOther(ShadowCell cell, AccessTag now) {
    const AccessTag kept = load(cell.kept);
    const bool isUnordered = !plainlyPrecedes(kept) && !accessor.follows(kept, now);
    // A thread's atomic and its plain read conflict with different things, so both are needed.
    const bool staysKept = isUnordered || (isSameMoment(kept) && !isAlike(kept, now));
    const AccessTag replaced = put(staysKept ? cell.latest : cell.kept, now);
    AccessTag other = load(staysKept ? cell.kept : cell.latest);
    if (!staysKept && replaced != kept) [[unlikely]]
      other = put(cell.latest, replaced);
    if ((replaced | other | now) & strongBit) {
      compare(replaced, now);
      compare(other, now);
    }
    compareWithWrite(cell, now);
    return isUnordered ? kept : 0;
  }

  [[gnu::always_inline]] void compareWithWrite(ShadowCell cell, AccessTag now) {
    AccessTag write = load(cell.write);
    anyWritten |= write >= oldest;
    // An atomic initialises the word too. With no bytes, its stamp here races with nothing.
    if ((flags & Writes) && write < oldest)
      write = put(cell.write, stamp);
    compare(write, now);
  }

  /// A thread that has seen the effect of earlier atomics comes after them.
  void forgetAtomics(ShadowCell cell, AccessTag now) {
    for (AccessTag *earlier : {&cell.latest, &cell.kept})
      if (*earlier & strongBit) {
        compare(*earlier, now);
        *earlier = 0;
      }
  }

  bool isAlike(AccessTag one, AccessTag other) const {
    return !((one | other) & strongBit) ||
           !((accessor.sites.of(one).flags ^ accessor.sites.of(other).flags) & kindFlags);
  }

  static AccessTag load(AccessTag &slot) {
    return std::atomic_ref(slot).load(std::memory_order_acquire);
  }

private:
  bool isSameMoment(AccessTag earlier) const { return (earlier ^ stamp) >> momentShift == 0; }
  bool plainlyPrecedes(AccessTag earlier) const {
    return earlier < floor || isSameMoment(earlier) || accessor.isKnownFinished(earlier);
  }

  [[gnu::always_inline]] void compare(AccessTag earlier, AccessTag now) {
    if (!plainlyPrecedes(earlier) && (earlier & now & wholeWord) && accessor.races(earlier, now))
        [[unlikely]]
      racing = earlier;
  }

  [[gnu::always_inline]] AccessTag put(AccessTag &slot, AccessTag now) const {
    const AccessTag before = load(slot);
    if (isContended && before != now)
      return std::atomic_ref(slot).exchange(now);
    if (!isContended)
      slot = now;
    return before;
  }
};

} // namespace warpcc::check
