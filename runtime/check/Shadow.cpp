#include "runtime/check/Shadow.h"

#include "runtime/cpu/api/Cuda.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace warpcc::check {

/// calloc refuses more than the machine has, even if little of it will be touched.
constexpr size_t minMappingBytes = 1U << 20U;
constexpr size_t hugePageBytes = 2U << 20U;

void *allocateZeros(size_t bytes, Use use, FreeZeros &release) {
  const bool isMapped = bytes >= minMappingBytes;
  // Small pages at the ends would each fault twice: when they are read, and when they are written.
  if (isMapped && use == Use::Dense)
    bytes = cpu::roundUp(bytes, hugePageBytes);
  void *memory = isMapped ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                          : std::calloc(bytes, 1);
  if (!memory || memory == MAP_FAILED)
    throw std::bad_alloc();
  if (isMapped)
    madvise(memory, bytes, use == Use::Dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  release.mappedBytes = isMapped ? bytes : 0;
  return memory;
}

void FreeZeros::operator()(void *memory) const {
  if (mappedBytes)
    munmap(memory, mappedBytes);
  else
    std::free(memory);
}

/// Sizes are often powers of two, and the spare words keep the arrays in different sets of a cache.
static size_t wordsFor(size_t bytes) { return bytes / wordBytes + (bytes < 4096 ? 2 : 168); }

Shadow::Shadow(size_t bytes, Use use)
    : words(wordsFor(bytes)), stamps(zeros<AccessTag>(3 * words + (words + 1) / 2, use)) {}

} // namespace warpcc::check
