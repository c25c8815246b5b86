// The pages behind device, pinned and managed memory.
//
// They are kept apart from malloc's heap and laid out as on a GPU: small blocks share slabs, and
// large ones have pages of their own. A kernel that strays a little past an array then touches
// what it would touch there, and not the C library's bookkeeping.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace warpcc::cpu {

class Heap {
public:
  /// How much of the device's memory a block of `size` bytes uses.
  static size_t footprint(size_t size);

  /// Aligned to 512 bytes. Null if the system has no more.
  std::byte *allocate(size_t size);
  void release(std::byte *block, size_t size);

  /// Zeroes part of a block. Programs clear pools of gigabytes that they hardly use, so long runs of
  /// pages that are not in memory stay out of it.
  static void clear(std::byte *start, size_t size, size_t wholeRange);

private:
  std::map<size_t, std::vector<std::byte *>> freeBlocks; ///< Small ones, by size class.
  std::byte *slab = nullptr;
  size_t slabBytesLeft = 0;
};

} // namespace warpcc::cpu
