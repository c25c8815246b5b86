// The memory that device code may use, and has been able to.
#pragma once

#include "runtime/check/Findings.h"
#include "runtime/check/Shadow.h"

#include <deque>

namespace warpcc::check {

struct Region {
  enum Type { Device, Managed, Pinned, Registered, DeviceHeap, Variable };

  uintptr_t base;
  size_t bytes;
  Type type;
  size_t liveBytes = bytes; ///< 0 once it has been freed.
  Shadow shadow{bytes};
  bool heldByProgram = false;
  bool isFilled = false;             ///< One copy or fill has written all of it.
  const char *description = nullptr; ///< Of a variable.
  Trace made, freed;

  bool holds(uintptr_t address, size_t size) const {
    return address - base < liveBytes && size <= liveBytes - (address - base);
  }
  /// A pointer may also stand just past the end.
  bool isPointedAtBy(uintptr_t pointer) const { return pointer - base <= bytes; }
  /// Variables have initialisers, and the host can write its own memory unseen.
  bool mayBeUnwritten() const { return (type == Device || type == DeviceHeap) && !isFilled; }

  void retire();

  /// "a 400-byte device allocation".
  std::string describe() const;
  /// Adds where it was allocated and freed.
  void addHistory(Finding &finding) const;
};

class Regions {
public:
  Regions();

  /// Addresses are never used twice, and lie far enough apart for an overrun to hit nothing.
  std::byte *allocate(size_t bytes);
  static void deallocate(std::byte *base, size_t bytes);

  /// The result stays valid for ever.
  Region &add(const void *base, size_t bytes, Region::Type type);

  /// The region, freed or not, that the address lies in.
  Region *find(uintptr_t address) const;
  /// The same, or else the one that an address in the gap between allocations is closest to.
  Region *nearest(uintptr_t address) const;

  std::deque<Region> all;

private:
  std::map<uintptr_t, Region *> byBase;
  uintptr_t arenaEnd = arenaStart;
};

inline bool isInArena(uintptr_t address) { return address >> arenaBits == arenaStart >> arenaBits; }

/// "is 8 bytes past the end of", for an access at `offset` that does not fit into `objectBytes`.
std::string describeOverrun(int64_t offset, size_t bytes, size_t objectBytes);

} // namespace warpcc::check
