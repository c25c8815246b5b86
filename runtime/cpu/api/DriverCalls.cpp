// The few driver functions that cudaGetDriverEntryPoint can find: those that describe a pointer.
// Launch guards use them to learn whether two arguments lie in different allocations.
#include "runtime/cpu/api/Context.h"

#include <cuda.h>

using namespace warpcc::cpu;

namespace {

/// The driver has the runtime's codes, but leaves its last error alone.
template <class Body> CUresult driverCall(Body body) {
  cudaError_t &lastError = context().thread().lastError;
  const cudaError_t before = lastError;
  const cudaError_t result = apiQuery(body);
  lastError = before;
  return static_cast<CUresult>(result);
}

const Allocation *allocationAt(CUdeviceptr address) {
  return context().memory.find(reinterpret_cast<void *>(address));
}

/// For unknown memory, each attribute has its default.
void describe(void *result, CUpointer_attribute attribute, CUdeviceptr address) {
  const Allocation *found = allocationAt(address);
  const cudaMemoryType type = found ? found->type : cudaMemoryTypeUnregistered;
  auto answer = [&]<class T>(T value) { deref(static_cast<T *>(result)) = value; };
  switch (attribute) {
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    return answer(unsigned(type == cudaMemoryTypeManaged ? cudaMemoryTypeDevice : type));
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
    return answer(found ? address : 0);
  case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    return answer(type == cudaMemoryTypeDevice ? 0 : address);
  case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    return answer(found ? found->id : 0);
  case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    return answer(unsigned(type == cudaMemoryTypeManaged));
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    return answer(found ? 0 : cudaInvalidDeviceId);
  case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    return answer(unsigned(type == cudaMemoryTypeDevice && found->fromHeap && !found->pool));
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
  case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
    return answer(found ? found->base : nullptr);
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
  case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
    return answer(found ? found->size : 0);
  case CU_POINTER_ATTRIBUTE_MAPPED:
    return answer(unsigned(found != nullptr));
  case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
    return answer(uint64_t{CU_MEM_HANDLE_TYPE_NONE});
  case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
    return answer(found ? static_cast<Object *>(found->pool.get()) : nullptr);
  default:
    fail(cudaErrorNotSupported);
  }
}

CUresult getAddressRange(CUdeviceptr *base, size_t *size, CUdeviceptr address) {
  return driverCall([&] {
    const Allocation *allocation = allocationAt(address);
    if (!allocation)
      return static_cast<cudaError_t>(CUDA_ERROR_NOT_FOUND);
    setIfWanted(base, reinterpret_cast<CUdeviceptr>(allocation->base));
    setIfWanted(size, allocation->size);
    return cudaSuccess;
  });
}

CUresult getPointerAttribute(void *result, CUpointer_attribute attribute, CUdeviceptr address) {
  return driverCall([&] {
    require(allocationAt(address) != nullptr);
    describe(result, attribute, address);
  });
}

CUresult getPointerAttributes(unsigned count, CUpointer_attribute *attributes, void **results,
                              CUdeviceptr address) {
  return driverCall([&] {
    require(attributes && results);
    for (unsigned index = 0; index < count; ++index)
      describe(results[index], attributes[index], address);
  });
}

void *driverFunction(std::string_view name) {
  if (name == "cuMemGetAddressRange")
    return reinterpret_cast<void *>(getAddressRange);
  if (name == "cuPointerGetAttribute")
    return reinterpret_cast<void *>(getPointerAttribute);
  if (name == "cuPointerGetAttributes")
    return reinterpret_cast<void *>(getPointerAttributes);
  return nullptr;
}

} // namespace

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult *status) {
  return apiQuery([&] {
    require(name && version <= CUDART_VERSION && flags <= cudaEnablePerThreadDefaultStream);
    deref(function) = driverFunction(name);
    setIfWanted(status,
                *function ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound);
  });
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}
