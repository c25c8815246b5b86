// Device malloc and free: the host's allocator, held to the device heap's limit.
#include "runtime/cpu/Primitives.h"
#include "runtime/cpu/engine/Engine.h"

#include <cstdlib>
#include <mutex>
#include <unordered_map>

namespace warpcc::cpu {
namespace {

constexpr size_t minimumAlignment = 16;

struct Heap {
  std::mutex mutex;
  std::unordered_map<void *, size_t> sizes;
  size_t usedBytes = 0;

  void *allocate(size_t bytes, size_t alignment, size_t limit) {
    std::lock_guard lock(mutex);
    void *memory = nullptr;
    if (bytes > limit || usedBytes > limit - bytes ||
        posix_memalign(&memory, alignment, bytes) != 0)
      return nullptr;
    usedBytes += sizes[memory] = bytes;
    return memory;
  }

  bool release(void *memory) {
    std::lock_guard lock(mutex);
    auto entry = sizes.extract(memory);
    if (!entry)
      return false;
    usedBytes -= entry.mapped();
    free(entry.key());
    return true;
  }
};

Heap &heap() {
  static auto *instance = new Heap;
  return *instance;
}

} // namespace

void resetDeviceHeap() {
  std::lock_guard lock(heap().mutex);
  for (auto [memory, bytes] : heap().sizes)
    free(memory);
  heap().sizes.clear();
  heap().usedBytes = 0;
}

} // namespace warpcc::cpu

using namespace warpcc::cpu;

void *__warpcc___cuda_syscall_aligned_malloc(size_t bytes, size_t alignment) {
  return heap().allocate(bytes, std::max(alignment, minimumAlignment), runningLaunch().heapLimit);
}

void *__warpcc_malloc(size_t bytes) {
  return __warpcc___cuda_syscall_aligned_malloc(bytes, minimumAlignment);
}

void __warpcc_free(void *memory) {
  if (memory && !heap().release(memory))
    raiseFault(FaultKind::Trap,
               "free of memory that malloc did not return, or that is already free");
}
