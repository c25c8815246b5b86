#include "runtime/cpu/api/Heap.h"

#include "runtime/cpu/api/Cuda.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace warpcc::cpu {
namespace {

constexpr size_t alignment = 512;
constexpr size_t pageBytes = 2U << 20U;
constexpr size_t maxSmallBlockBytes = pageBytes / 2;
constexpr size_t slabBytes = 8 * pageBytes;

/// On a GPU the neighbours of a mapping are nearly always mapped too.
constexpr size_t margin = 64U << 10U;

/// Large pages speed up scattered accesses, but only an aligned range can have them.
std::byte *mapPages(size_t size, bool wantsLargePages) {
  size_t room = size + (2 * margin) + pageBytes;
  void *pages = mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return nullptr;
  auto *start = static_cast<std::byte *>(pages);
  size_t unused = -uintptr_t(start + margin) % pageBytes;
  std::byte *block = start + unused + margin;
  munmap(start, unused);
  munmap(block + size + margin, pageBytes - unused);
  if (wantsLargePages)
    madvise(block, size, MADV_HUGEPAGE);
  return block;
}

/// Makes a page read as zeros if none of it is in memory. It may be in swap, so it has to be dropped.
bool dropIfAbsent(std::byte *page) {
  std::array<unsigned char, pageBytes / 4096> isPresent{};
  return mincore(page, pageBytes, isPresent.data()) == 0 &&
         std::ranges::none_of(isPresent, [](unsigned char flags) { return flags & 1U; }) &&
         madvise(page, pageBytes, MADV_DONTNEED) == 0;
}

size_t sizeClass(size_t size) { return std::bit_ceil(roundUp(size, alignment)); }

} // namespace

size_t Heap::footprint(size_t size) {
  return roundUp(size, size > maxSmallBlockBytes ? pageBytes : alignment);
}

std::byte *Heap::allocate(size_t size) {
  if (size > maxSmallBlockBytes)
    return mapPages(footprint(size), true);
  size = sizeClass(size);
  if (std::vector<std::byte *> &blocks = freeBlocks[size]; !blocks.empty()) {
    std::byte *block = blocks.back();
    blocks.pop_back();
    return block;
  }
  if (slabBytesLeft < size) {
    std::byte *fresh = mapPages(slabBytes, false);
    if (!fresh)
      return nullptr;
    slab = fresh;
    slabBytesLeft = slabBytes;
  }
  slabBytesLeft -= size;
  slab += size;
  return slab - size;
}

void Heap::release(std::byte *block, size_t size) {
  if (size > maxSmallBlockBytes)
    munmap(block - margin, footprint(size) + (2 * margin));
  else
    freeBlocks[sizeClass(size)].push_back(block);
}

void Heap::clear(std::byte *start, size_t size, size_t wholeRange) {
  const bool isLong = wholeRange > slabBytes;
  while (size > 0) {
    const size_t part =
        std::min(size, pageBytes - (reinterpret_cast<uintptr_t>(start) % pageBytes));
    if (!isLong || part < pageBytes || !dropIfAbsent(start))
      std::memset(start, 0, part);
    start += part;
    size -= part;
  }
}

} // namespace warpcc::cpu
