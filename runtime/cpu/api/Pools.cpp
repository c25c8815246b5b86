// Stream-ordered allocation. Memory is handed out at once, which is never too late, and is given
// back when the stream reaches the free.
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"

#include <algorithm>

using namespace warpcc::cpu;

namespace {

const std::shared_ptr<Pool> &made(std::shared_ptr<Pool> &pool) {
  if (!pool)
    pool = std::make_shared<Pool>();
  return pool;
}

Pool &currentPool() {
  return context().memory.currentPool ? *context().memory.currentPool
                                      : *made(context().memory.defaultPool);
}

cudaMemoryType memoryTypeOf(const cudaMemPoolProps &properties) {
  if (properties.allocType == cudaMemAllocationTypeManaged)
    return cudaMemoryTypeManaged;
  require(properties.allocType == cudaMemAllocationTypePinned &&
          properties.location.type != cudaMemLocationTypeInvalid);
  require(properties.handleTypes == cudaMemHandleTypeNone, cudaErrorNotSupported);
  if (properties.location.type != cudaMemLocationTypeDevice)
    return cudaMemoryTypeHost;
  require(properties.location.id == 0);
  return cudaMemoryTypeDevice;
}

void *allocateInStream(size_t size, const std::shared_ptr<Pool> &pool, cudaStream_t handle) {
  Context &state = context();
  const bool capturing = state.streams.get(handle).isCapturing();
  if (size == 0)
    return nullptr;
  if (capturing) {
    auto node = std::make_shared<GraphAllocate>(
        cudaMemAllocNodeParams{.poolProps = {.allocType = cudaMemAllocationTypePinned,
                                             .location = {cudaMemLocationTypeDevice, 0}},
                               .bytesize = size});
    submit(handle, node);
    return node->params.dptr;
  }
  try {
    return context().memory.publish(context().memory.allocate(size, pool->type, pool));
  } catch (const ApiError &) {
    // A GPU would reuse what is freed earlier in the stream.
    state.scheduler.synchronize({state.streams.get(handle).last()});
    return context().memory.publish(context().memory.allocate(size, pool->type, pool));
  }
}

uint64_t &counterOf(Pool &pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
  case cudaMemPoolAttrReleaseThreshold:
    return pool.releaseThreshold;
  case cudaMemPoolAttrReservedMemCurrent:
  case cudaMemPoolAttrUsedMemCurrent:
    return pool.usedBytes;
  case cudaMemPoolAttrReservedMemHigh:
    return pool.peakReservedBytes;
  case cudaMemPoolAttrUsedMemHigh:
    return pool.peakUsedBytes;
  default:
    fail(cudaErrorInvalidValue);
  }
}

int *reusePolicyOf(Pool &pool, cudaMemPoolAttr attribute) {
  const size_t index = attribute - cudaMemPoolReuseFollowEventDependencies;
  return index < std::size(pool.reusePolicies) ? &pool.reusePolicies[index] : nullptr;
}

void getAttribute(Pool &pool, cudaMemPoolAttr attribute, void *value) {
  if (const int *policy = reusePolicyOf(pool, attribute))
    deref(static_cast<int *>(value)) = *policy;
  else
    deref(static_cast<uint64_t *>(value)) = counterOf(pool, attribute);
}

void setAttribute(Pool &pool, cudaMemPoolAttr attribute, void *value) {
  if (int *policy = reusePolicyOf(pool, attribute)) {
    *policy = deref(static_cast<int *>(value));
    return;
  }
  uint64_t &counter = counterOf(pool, attribute);
  const uint64_t given = deref(static_cast<uint64_t *>(value));
  // A peak can only be reset, and current use cannot be set at all.
  require(&counter == &pool.releaseThreshold || (&counter != &pool.usedBytes && given == 0));
  counter = given;
}

cudaMemPoolAttr poolAttributeFor(cudaGraphMemAttributeType attribute) {
  constexpr cudaMemPoolAttr same[] = {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                      cudaMemPoolAttrReservedMemCurrent,
                                      cudaMemPoolAttrReservedMemHigh};
  require(static_cast<size_t>(attribute) < std::size(same));
  return same[attribute];
}

/// Only the device has a default pool and a current one.
template <class Call>
cudaError_t forLocation(const cudaMemLocation *location, cudaMemAllocationType type, Call call) {
  const cudaError_t status = apiCall([&] {
    require(deref(location).type == cudaMemLocationTypeDevice &&
                type == cudaMemAllocationTypePinned,
            cudaErrorNotSupported);
  });
  return status == cudaSuccess ? call() : status;
}

} // namespace

GraphAllocate::GraphAllocate(const cudaMemAllocNodeParams &given)
    : Operation(nodeType), params(given),
      access(given.accessDescs, given.accessDescs + given.accessDescCount) {
  require(given.bytesize > 0);
  allocation = context().memory.allocate(given.bytesize, memoryTypeOf(given.poolProps),
                                         made(context().memory.graphPool));
  params.accessDescs = access.data();
  params.dptr = allocation->base;
}

TaskPtr GraphAllocate::schedule(const Tasks &before) const {
  context().memory.publish(allocation);
  return context().scheduler.add(nullptr, before);
}

Release::Release(void *address) : Operation(nodeType) {
  const Allocation *found = context().memory.find(address);
  requireFreeable(found && found->base == address && found->fromHeap &&
                      (found->pool || found->type == cudaMemoryTypeDevice),
                  address);
  allocation = found->self.lock();
}

TaskPtr Release::schedule(const Tasks &before) const {
  context().memory.release(allocation->base);
  return Operation::schedule(before);
}

cudaError_t cudaMallocAsync(void **address, size_t size, cudaStream_t stream) {
  return apiCall([&] {
    deref(address) = nullptr;
    *address = allocateInStream(size, share(currentPool()), stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void **address, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return apiCall([&] {
    deref(address) = nullptr;
    *address = allocateInStream(size, share(lookUp<Pool>(pool)), stream);
  });
}

cudaError_t cudaFreeAsync(void *address, cudaStream_t stream) {
  return apiCall([&] {
    if (address)
      submit(stream, std::make_shared<Release>(address));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *handle, const cudaMemPoolProps *properties) {
  return apiCall([&] {
    auto pool = std::make_shared<Pool>();
    pool->type = memoryTypeOf(deref(properties));
    pool->maxBytes = properties->maxSize;
    context().handles.publish(handle, pool);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return apiCall([&] {
    const bool isCurrent = &lookUp<Pool>(pool) == context().memory.currentPool.get();
    context().handles.destroy<Pool>(pool);
    if (isCurrent)
      context().memory.currentPool = nullptr;
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  return apiCall([&] {
    requireDevice(device);
    deref(pool) = made(context().memory.defaultPool)->handle<cudaMemPool_t>();
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  return apiCall([&] {
    requireDevice(device);
    deref(pool) = currentPool().handle<cudaMemPool_t>();
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t handle) {
  return apiCall([&] {
    requireDevice(device);
    Pool &pool = lookUp<Pool>(handle);
    require(pool.type == cudaMemoryTypeDevice);
    context().memory.currentPool = share(pool);
  });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *pool, cudaMemLocation *location,
                                     cudaMemAllocationType type) {
  return forLocation(location, type,
                     [&] { return cudaDeviceGetDefaultMemPool(pool, location->id); });
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t *pool, cudaMemLocation *location,
                              cudaMemAllocationType type) {
  return forLocation(location, type, [&] { return cudaDeviceGetMemPool(pool, location->id); });
}

cudaError_t cudaMemSetMemPool(cudaMemLocation *location, cudaMemAllocationType type,
                              cudaMemPool_t pool) {
  return forLocation(location, type, [&] { return cudaDeviceSetMemPool(location->id, pool); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return apiCall([&] { getAttribute(lookUp<Pool>(pool), attribute, value); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return apiCall([&] { setAttribute(lookUp<Pool>(pool), attribute, value); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
  return apiCall([&] { lookUp<Pool>(pool); });
}

// The only device can always read and write a pool's memory.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *wanted,
                                 size_t count) {
  return apiCall([&] {
    lookUp<Pool>(pool);
    for (const cudaMemAccessDesc &access : std::span(&deref(wanted), count)) {
      require(access.location.type == cudaMemLocationTypeDevice);
      requireDevice(access.location.id);
      require(access.flags == cudaMemAccessFlagsProtReadWrite, cudaErrorInvalidDevice);
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  return apiCall([&] {
    lookUp<Pool>(pool);
    require(deref(location).type == cudaMemLocationTypeDevice && location->id == 0);
    deref(flags) = cudaMemAccessFlagsProtReadWrite;
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return apiCall([&] {
    requireDevice(device);
    getAttribute(*made(context().memory.graphPool), poolAttributeFor(attribute), value);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return apiCall([&] {
    requireDevice(device);
    setAttribute(*made(context().memory.graphPool), poolAttributeFor(attribute), value);
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return apiCall([&] { requireDevice(device); });
}
