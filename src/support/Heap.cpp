// Page faults and misses in the TLB take a tenth of a compile, and huge pages avoid most. glibc asks
// for those only if the environment said so when the process started. So `new` asks instead, once
// for each region of the address space that the heap reaches.
#include "support/Heap.h"

#include <llvm/Support/Compiler.h>
#include <llvm/Support/MemAlloc.h>

#include <malloc.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstdint>

constexpr int megabyte = 1 << 20;

void warpcc::tuneHeap() {
  // Otherwise each step is a system call, and too short to hold a huge page.
  mallopt(M_TOP_PAD, 16 * megabyte);
  mallopt(M_MMAP_THRESHOLD, 16 * megabyte);
}

#if !LLVM_ADDRESS_SANITIZER_BUILD

/// glibc reserves a thread's heap in pieces of this size and alignment.
constexpr uintptr_t regionBytes = uintptr_t{64} * megabyte;

void *operator new(size_t bytes) {
  static std::array<std::atomic<uintptr_t>, 256> advised;
  char *block = static_cast<char *>(llvm::safe_malloc(bytes));
  auto address = reinterpret_cast<uintptr_t>(block);
  uintptr_t region = address / regionBytes;
  if (std::atomic<uintptr_t> &slot = advised[region % advised.size()];
      slot.load(std::memory_order_relaxed) != region) {
    slot.store(region, std::memory_order_relaxed);
    madvise(block - address % regionBytes, regionBytes, MADV_HUGEPAGE);
  }
  return block;
}

// Where these are inlined, GCC takes the `free` for a mismatch with `new`.
[[gnu::noinline]] void operator delete(void *block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void *block, size_t) noexcept { std::free(block); }

#endif
