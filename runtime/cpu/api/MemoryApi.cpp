// The API that allocates, frees and describes linear memory.
#include "runtime/cpu/api/Context.h"

using namespace warpcc::cpu;

namespace {

void allocate(void **address, size_t size, cudaMemoryType type, unsigned hostFlags = 0) {
  deref(address) = nullptr;
  context().streams.refuseUnsafeCall();
  if (size == 0)
    return;
  const AllocationPtr allocation = context().memory.allocate(size, type);
  allocation->hostFlags = hostFlags;
  *address = context().memory.publish(allocation);
}

/// Work that is still queued may use the memory, so freeing it waits for the device.
void release(void *address, bool pinned) {
  Context &state = context();
  state.streams.refuseUnsafeCall();
  if (!address)
    return;
  const Allocation *allocation = context().memory.find(address);
  requireFreeable(context().memory.isPublished(address) && allocation->fromHeap &&
                      (allocation->type == cudaMemoryTypeHost && !allocation->pool) == pinned,
                  address);
  state.scheduler.synchronize(state.streams.allWork());
  context().memory.release(address);
}

} // namespace

cudaError_t cudaMalloc(void **address, size_t size) {
  return apiCall([&] { allocate(address, size, cudaMemoryTypeDevice); });
}

cudaError_t cudaMallocManaged(void **address, size_t size, unsigned flags) {
  return apiCall([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate(address, size, cudaMemoryTypeManaged);
  });
}

cudaError_t cudaHostAlloc(void **address, size_t size, unsigned flags) {
  return apiCall([&] {
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
    allocate(address, size, cudaMemoryTypeHost, flags);
  });
}

cudaError_t cudaMallocHost(void **address, size_t size) {
  return cudaHostAlloc(address, size, cudaHostAllocDefault);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *result, cudaExtent extent) {
  return apiCall([&] {
    const cudaDeviceProp &device = context().device.properties();
    require(extent.width <= device.memPitch);
    const size_t pitch = roundUp(extent.width, device.textureAlignment);
    const size_t rows = checkedSize(extent.height, extent.depth, 0, cudaErrorMemoryAllocation);
    deref(result) = {nullptr, rows ? pitch : 0, extent.width, extent.height};
    allocate(&result->ptr, checkedSize(pitch, rows, 0, cudaErrorMemoryAllocation),
             cudaMemoryTypeDevice);
  });
}

cudaError_t cudaMallocPitch(void **address, size_t *pitch, size_t width, size_t height) {
  cudaPitchedPtr pitched{};
  const cudaError_t status =
      cudaMalloc3D(address && pitch ? &pitched : nullptr, {width, height, 1});
  setIfWanted(address, pitched.ptr);
  setIfWanted(pitch, pitched.pitch);
  return status;
}

cudaError_t cudaFree(void *address) {
  return apiCall([&] { release(address, false); });
}

cudaError_t cudaFreeHost(void *address) {
  return apiCall([&] { release(address, true); });
}

cudaError_t cudaHostRegister(void *address, size_t size, unsigned flags) {
  return apiCall([&] {
    require(address && size > 0 &&
            flags <= (cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
                      cudaHostRegisterReadOnly));
    const Allocation *existing = context().memory.find(address);
    require(!existing || !existing->fromHeap);
    require(!context().memory.overlapsAny(address, size), cudaErrorHostMemoryAlreadyRegistered);
    const AllocationPtr allocation = context().memory.adopt(address, size, cudaMemoryTypeHost);
    allocation->hostFlags = flags;
    context().memory.publish(allocation);
  });
}

cudaError_t cudaHostUnregister(void *address) {
  return apiCall([&] {
    const Allocation *allocation = context().memory.find(address);
    require(allocation != nullptr, cudaErrorHostMemoryNotRegistered);
    require(!allocation->fromHeap && context().memory.isPublished(address));
    context().scheduler.synchronize(context().streams.allWork());
    context().memory.release(address);
  });
}

cudaError_t cudaHostGetDevicePointer(void **onDevice, void *onHost, unsigned flags) {
  return apiCall([&] {
    const Allocation *allocation = context().memory.find(onHost);
    require(flags == 0 && allocation && allocation->type != cudaMemoryTypeDevice);
    deref(onDevice) = onHost;
  });
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *address) {
  return apiCall([&] {
    deref(flags) =
        context().memory.get(address, cudaMemoryTypeHost).hostFlags | cudaHostAllocMapped;
  });
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
  return apiCall([&] {
    setIfWanted(free, context().memory.capacity - context().memory.usedBytes);
    setIfWanted(total, context().memory.capacity);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  return apiCall([&] {
    void *address = const_cast<void *>(pointer);
    const Allocation *allocation = context().memory.find(address);
    const cudaMemoryType type = allocation ? allocation->type : cudaMemoryTypeUnregistered;
    deref(attributes) = {.type = type,
                         .device = allocation ? 0 : cudaInvalidDeviceId,
                         .devicePointer = allocation ? address : nullptr,
                         .hostPointer = type == cudaMemoryTypeDevice ? nullptr : address};
  });
}
