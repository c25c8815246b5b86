// Asks the driver which allocations a launch's pointers lie in.
#pragma once

#include "runtime/launch/Intervals.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

// cudart has it from CUDA 12.5 on.
#pragma weak cudaGetDriverEntryPointByVersion

namespace warpcc::launch::inline WARPCC_GUARD_VERSION {

inline decltype(&cuPointerGetAttributes) getPointerAttributes;

/// The allocation of device or managed memory that holds `pointer`; for virtual memory, the whole
/// reservation. A registered range of host memory may be just a piece of an array.
inline bool findAllocation(int64_t pointer, Interval &allocation) {
  auto query = __atomic_load_n(&getPointerAttributes, __ATOMIC_RELAXED);
  if (!query) {
    if (!cudaGetDriverEntryPointByVersion ||
        cudaGetDriverEntryPointByVersion("cuPointerGetAttributes",
                                         reinterpret_cast<void **>(&query), 12000,
                                         cudaEnableDefault) != cudaSuccess ||
        !query)
      return false;
    __atomic_store_n(&getPointerAttributes, query, __ATOMIC_RELAXED);
  }
  int64_t start = 0, size = 0;
  unsigned memoryType = 0;
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                      CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                      CU_POINTER_ATTRIBUTE_MEMORY_TYPE};
  void *values[] = {&start, &size, &memoryType};
  if (query(3, attributes, values, pointer) != CUDA_SUCCESS || pointer < start ||
      pointer - start >= size || memoryType != CU_MEMORYTYPE_DEVICE)
    return false;
  allocation = {start, start + size - 1};
  return true;
}

/// Caches one launch's allocations, so that the driver is queried for each pointer once.
class Allocations {
public:
  /// Whether `a`, reached through `aPointer`, is disjoint from `b`, reached through `bPointer`.
  bool areDisjoint(Interval a, int64_t aPointer, Interval b, int64_t bPointer) {
    return !overlaps(a, b) || !overlaps(bound(a, aPointer), bound(b, bPointer));
  }

private:
  /// An index that the guard cannot bound makes `bytes` span every 32-bit integer. Only such a range
  /// is cut down to an allocation, so a computed overlap always counts. The pointer must be the start
  /// of that allocation, since one such as `array - 1` points into another object than its own.
  Interval bound(Interval bytes, int64_t pointer) {
    Interval allocation, previous;
    if (uint64_t(bytes.high) - uint64_t(bytes.low) < INT32_MAX || !find(pointer, allocation) ||
        allocation.low != pointer || !overlaps(bytes, allocation))
      return bytes;
    // The start of one allocation is also the end pointer of the one before it.
    if (bytes.low < pointer && find(pointer - 1, previous))
      allocation.low = previous.low;
    return allocation;
  }

  bool find(int64_t pointer, Interval &allocation) {
    for (unsigned i = 0; i < count; ++i)
      if (allocation = cache[i]; overlaps(allocation, {pointer, pointer}))
        return true;
    if (!findAllocation(pointer, allocation))
      return false;
    if (count < capacity)
      cache[count++] = allocation;
    return true;
  }

  static constexpr unsigned capacity = 16;
  Interval cache[capacity];
  unsigned count = 0;
};

} // namespace warpcc::launch::inline WARPCC_GUARD_VERSION
