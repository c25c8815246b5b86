#include "runtime/cpu/api/Memory.h"

#include "runtime/check/MessageFormat.h"
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/HostMachine.h"

namespace warpcc::cpu {

static size_t configuredCapacity() {
  const std::optional<size_t> bytes = deviceMemoryBytes();
  if (!bytes)
    fatal(badMemorySetting);
  return *bytes;
}

/// Pinned memory is the host's, and managed memory may exceed the device's.
static size_t deviceFootprint(size_t size, cudaMemoryType type) {
  return type == cudaMemoryTypeDevice ? Heap::footprint(size) : 0;
}

Memory::Memory() : capacity(configuredCapacity()) {}

AllocationPtr Memory::allocate(size_t size, cudaMemoryType type, std::shared_ptr<Pool> pool) {
  if (size > PTRDIFF_MAX || deviceFootprint(size, type) > capacity - usedBytes)
    throw ApiError{cudaErrorMemoryAllocation,
                   check::memoryShortage(size, capacity - usedBytes, capacity)};
  require(!pool || pool->maxBytes == 0 || size <= pool->maxBytes - pool->usedBytes,
          cudaErrorMemoryAllocation);
  Observer *observer = context().observer;
  std::byte *base = observer ? observer->allocate(size) : heap.allocate(size);
  require(base != nullptr, cudaErrorMemoryAllocation);
  usedBytes += deviceFootprint(size, type);
  if (pool) {
    pool->usedBytes += size;
    pool->peakUsedBytes = std::max(pool->peakUsedBytes, pool->usedBytes);
    pool->peakReservedBytes = std::max(pool->peakReservedBytes, pool->usedBytes);
  }
  return track(
      {.base = base, .size = size, .type = type, .fromHeap = true, .pool = std::move(pool)});
}

AllocationPtr Memory::adopt(void *base, size_t size, cudaMemoryType type) {
  return track({.base = static_cast<std::byte *>(base), .size = size, .type = type});
}

AllocationPtr Memory::track(const Allocation &allocation) {
  AllocationPtr tracked(new Allocation(allocation), [this](Allocation *gone) { forget(gone); });
  tracked->self = tracked;
  tracked->id = ++lastId;
  known[tracked->base] = tracked.get();
  return tracked;
}

void Memory::forget(Allocation *allocation) {
  known.erase(allocation->base);
  if (Observer *observer = context().observer)
    observer->forgotten(*allocation);
  else if (allocation->fromHeap)
    heap.release(allocation->base, allocation->size);
  if (allocation->fromHeap)
    usedBytes -= deviceFootprint(allocation->size, allocation->type);
  if (allocation->pool)
    allocation->pool->usedBytes -= allocation->size;
  delete allocation;
}

Allocation *Memory::find(const void *address) const {
  auto after = known.upper_bound(address);
  if (after == known.begin())
    return nullptr;
  Allocation *candidate = std::prev(after)->second;
  return candidate->contains(address, 1) ? candidate : nullptr;
}

Allocation &Memory::get(const void *address, cudaMemoryType type, size_t bytes) const {
  Allocation *allocation = find(address);
  require(allocation && allocation->type == type && allocation->contains(address, bytes));
  return *allocation;
}

bool Memory::overlapsAny(const void *address, size_t size) const {
  auto after = known.upper_bound(address);
  return find(address) || (after != known.end() &&
                           static_cast<size_t>(after->second->base -
                                               static_cast<const std::byte *>(address)) < size);
}

void *Memory::publish(const AllocationPtr &allocation) {
  published[allocation->base] = allocation;
  if (Observer *observer = context().observer)
    observer->published(*allocation);
  return allocation->base;
}

void Memory::release(const void *base) {
  requireFreeable(isPublished(base), base);
  if (Observer *observer = context().observer)
    observer->released(base);
  published.erase(base);
}

void Memory::reset() {
  if (Observer *observer = context().observer)
    observer->deviceReset();
  published.clear();
  defaultPool = currentPool = graphPool = nullptr;
}

} // namespace warpcc::cpu
