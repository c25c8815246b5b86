#include "runtime/cpu/engine/Memory.h"

#include <sys/mman.h>

#include <bit>

namespace warpcc::cpu {

constexpr size_t stacksPerSlab = 32;

/// Stacks a power of two apart would all compete for the same few cache sets.
constexpr size_t cacheColorBytes = 7 * 64;

Mapping::Mapping(size_t bytes) : bytes(bytes) {
  void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  start = memory == MAP_FAILED ? nullptr : static_cast<std::byte *>(memory);
  if (start)
    madvise(start, bytes, MADV_NOHUGEPAGE);
}

Mapping::~Mapping() {
  if (start)
    munmap(start, bytes);
}

void StackPool::reset(size_t minimumBytes) {
  // Stacks are missing only after a fault.
  if (minimumBytes <= bytes && idle.size() == slabs.size() * stacksPerSlab)
    return;
  bytes = std::bit_ceil(minimumBytes) + cacheColorBytes;
  idle.clear();
  slabs.clear();
}

bool StackPool::grow() {
  auto slab = std::make_unique<Mapping>(bytes * stacksPerSlab);
  if (!slab->data())
    return false;
  for (size_t i = stacksPerSlab; i-- > 0;)
    idle.push_back(slab->data() + i * bytes);
  slabs.push_back(std::move(slab));
  return true;
}

} // namespace warpcc::cpu
