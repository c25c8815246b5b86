// Every range of memory that the device knows.
#pragma once

#include "runtime/cpu/api/Handles.h"
#include "runtime/cpu/api/Heap.h"

#include <cstdint>
#include <span>

namespace warpcc::cpu {

/// It counts what its allocations use, and holds nothing back for reuse.
struct Pool : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidValue;

  cudaMemoryType type = cudaMemoryTypeDevice;
  size_t maxBytes = 0; ///< No limit if 0.
  uint64_t usedBytes = 0, peakUsedBytes = 0, peakReservedBytes = 0, releaseThreshold = 0;
  int reusePolicies[3] = {1, 1, 1};
};

/// What the program has asked for a run of managed pages.
struct PageHints {
  bool readMostly = false, accessedByDevice = false, accessedByHost = false;
  cudaMemLocation preferred{}, lastPrefetch{};
};

struct Allocation {
  std::byte *base;
  size_t size;
  cudaMemoryType type;
  bool fromHeap;          ///< Not a variable, nor the program's own memory that it registered.
  unsigned hostFlags = 0; ///< As given to cudaHostAlloc or cudaHostRegister.
  std::shared_ptr<Pool> pool;
  std::map<uintptr_t, PageHints> hints; ///< By the address where each run starts.
  std::weak_ptr<Allocation> self;
  uint64_t id = 0; ///< Never used again.

  bool contains(const void *address, size_t bytes) const {
    const auto offset = static_cast<size_t>(static_cast<const std::byte *>(address) - base);
    return offset < size && bytes <= size - offset;
  }
};

/// The range stays known, and its bytes valid, for as long as any of these refers to it.
using AllocationPtr = std::shared_ptr<Allocation>;

class Memory {
public:
  Memory();

  AllocationPtr allocate(size_t size, cudaMemoryType type, std::shared_ptr<Pool> pool = nullptr);
  AllocationPtr adopt(void *base, size_t size, cudaMemoryType type);

  /// The allocation that holds `address`, or null for pageable memory.
  Allocation *find(const void *address) const;
  /// Fails unless one allocation of this type holds all the bytes.
  Allocation &get(const void *address, cudaMemoryType type, size_t bytes = 1) const;
  bool overlapsAny(const void *address, size_t size) const;

  /// Gives an allocation to the program, which holds it until it calls `release`.
  void *publish(const AllocationPtr &allocation);
  bool isPublished(const void *base) const { return published.contains(base); }
  void release(const void *base);

  void reset();

  const size_t capacity;
  size_t usedBytes = 0;
  std::shared_ptr<Pool> defaultPool, currentPool, graphPool; ///< Each is made when first used.

private:
  AllocationPtr track(const Allocation &allocation);
  void forget(Allocation *allocation);

  Heap heap;
  uint64_t lastId = 0;
  std::map<const void *, Allocation *> known;
  std::unordered_map<const void *, AllocationPtr> published;
};

} // namespace warpcc::cpu
