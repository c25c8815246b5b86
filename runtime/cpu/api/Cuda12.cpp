// Where CUDA 12's runtime API differs from that of CUDA 13, which the rest of this runtime defines.
// Several calls kept their name and changed their arguments, so one object cannot serve both. These
// are exported as `v12_NAME`, and link/Pack.cmake makes a second object in which each is `NAME`.
#include "runtime/cpu/api/Exports.h"

#include <cstring>

namespace warpcc::cpu {
namespace {

/// A struct that has since grown at its end.
template <class T, size_t OldSize> struct Shorter {
  alignas(T) char bytes[OldSize];

  static const T *widen(const Shorter *old, T &&storage = {}) {
    return old ? static_cast<T *>(std::memcpy(&storage, old, OldSize)) : nullptr;
  }

  template <auto Query, class Key> static cudaError_t get(Shorter *old, Key key) {
    T whole;
    const cudaError_t result = Query(old ? &whole : nullptr, key);
    if (result == cudaSuccess)
      std::memcpy(old, &whole, OldSize);
    return result;
  }
};

using PointerAttributes = Shorter<cudaPointerAttributes, offsetof(cudaPointerAttributes, reserved)>;
using View = Shorter<cudaResourceViewDesc, offsetof(cudaResourceViewDesc, reserved)>;
using Resource = Shorter<cudaResourceDesc,
                         offsetof(cudaResourceDesc, res) + sizeof(cudaResourceDesc{}.res.pitch2D)>;

constexpr auto getPointerAttributes = PointerAttributes::get<cudaPointerGetAttributes, void *>;
constexpr auto getResource = Resource::get<cudaGetTextureObjectResourceDesc, cudaTextureObject_t>;
constexpr auto getView = View::get<cudaGetTextureObjectResourceViewDesc, cudaTextureObject_t>;

cudaError_t createTexture(cudaTextureObject_t *texture, const Resource *resource,
                          const cudaTextureDesc *sampling, const View *view) {
  return cudaCreateTextureObject(texture, Resource::widen(resource), sampling, View::widen(view));
}

cudaError_t createSurface(cudaSurfaceObject_t *surface, const Resource *resource) {
  return cudaCreateSurfaceObject(surface, Resource::widen(resource));
}

/// CUDA 13 dropped eight fields, whose values are still attributes. Each stretch of fields between
/// them is laid out as before, if it is cut wherever ints give way to a size_t.
cudaError_t getDeviceProperties(char *old, int device) {
  constexpr size_t oldSize = 1032;
  cudaDeviceProp p;
  if (const cudaError_t error = cudaGetDeviceProperties(old ? &p : nullptr, device))
    return error;
  std::memset(old, 0, oldSize);
  size_t offset = 0;
  auto keep = [&](const auto &first, const auto &last) {
    const size_t size =
        reinterpret_cast<const char *>(&last + 1) - reinterpret_cast<const char *>(&first);
    offset = roundUp(offset, alignof(decltype(first)));
    std::memcpy(old + std::exchange(offset, offset + size), &first, size);
  };
  auto restore = [&](cudaDeviceAttr attribute) {
    int value = 0;
    cudaDeviceGetAttribute(&value, attribute, device);
    keep(value, value);
  };
  keep(p.name, p.maxGridSize);
  restore(cudaDevAttrClockRate);
  keep(p.totalConstMem, p.texturePitchAlignment);
  restore(cudaDevAttrGpuOverlap);
  keep(p.multiProcessorCount, p.multiProcessorCount);
  restore(cudaDevAttrKernelExecTimeout);
  keep(p.integrated, p.canMapHostMemory);
  restore(cudaDevAttrComputeMode);
  keep(p.maxTexture1D, p.maxTexture1DMipmap);
  restore(cudaDevAttrMaxTexture1DLinearWidth);
  keep(p.maxTexture2D, p.maxSurfaceCubemapLayered);
  keep(p.surfaceAlignment, p.unifiedAddressing);
  restore(cudaDevAttrMemoryClockRate);
  keep(p.memoryBusWidth, p.localL1CacheSupported);
  keep(p.sharedMemPerMultiprocessor, p.hostNativeAtomicSupported);
  restore(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  keep(p.pageableMemoryAccess, p.cooperativeLaunch);
  // The next field is left at 0: there is no cooperative launch over several devices.
  offset += sizeof(int);
  keep(p.sharedMemPerBlockOptin, p.unifiedFunctionPointers);
  return cudaSuccess;
}

cudaError_t getRuntimeVersion(int *version) {
  return apiQuery([&] { deref(version) = 12090; });
}

cudaMemLocation locationOf(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

cudaError_t prefetch(const void *address, size_t bytes, int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync(address, bytes, locationOf(device), 0, stream);
}

cudaError_t advise(const void *address, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(address, bytes, advice, locationOf(device));
}

/// In `failedIndex`, this blames no single copy.
constexpr size_t noCopy = SIZE_MAX;

cudaError_t copyBatch(void **to, void **from, size_t *sizes, size_t count,
                      cudaMemcpyAttributes *attributes, size_t *firstUses, size_t attributeCount,
                      size_t *failedIndex, cudaStream_t stream) {
  setIfWanted(failedIndex, noCopy);
  return cudaMemcpyBatchAsync(to, from, sizes, count, attributes, firstUses, attributeCount,
                              stream);
}

cudaError_t copyBatch3D(size_t count, cudaMemcpy3DBatchOp *copies, size_t *failedIndex,
                        unsigned long long flags, cudaStream_t stream) {
  setIfWanted(failedIndex, noCopy);
  return cudaMemcpy3DBatchAsync(count, copies, flags, stream);
}

// The calls on a graph's edges had no argument for the edges' data.

cudaError_t getEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count) {
  return cudaGraphGetEdges(graph, from, to, nullptr, count);
}

template <auto Query>
cudaError_t getNeighbours(cudaGraphNode_t node, cudaGraphNode_t *neighbours, size_t *count) {
  return Query(node, neighbours, nullptr, count);
}

template <auto Change>
cudaError_t changeEdges(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                        size_t count) {
  return Change(graph, from, to, nullptr, count);
}

cudaError_t addNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                    size_t count, cudaGraphNodeParams *parameters) {
  return cudaGraphAddNode(node, graph, after, nullptr, count, parameters);
}

cudaError_t getCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                           unsigned long long *id, cudaGraph_t *graph,
                           const cudaGraphNode_t **after, size_t *count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, after, nullptr, count);
}

cudaError_t updateCapture(cudaStream_t stream, cudaGraphNode_t *after, size_t count,
                          unsigned flags) {
  return cudaStreamUpdateCaptureDependencies(stream, after, nullptr, count, flags);
}

#define CALL(name, function) EXPORT_AS("v12_" #name, function, plain)
#define STREAM_CALL(name, function)                                                                \
  CALL(name, function);                                                                            \
  EXPORT_AS("v12_" #name "_ptsz", function, perThread)
/// What CUDA 13 has under a name, CUDA 12 has under that name with `_v2`.
#define WITH_V2(kind, name, function)                                                              \
  kind(name, function);                                                                            \
  kind(name##_v2, name)

[[gnu::used]] void exportEntryPoints() {
  CALL(cudaCreateSurfaceObject, createSurface);
  CALL(cudaCreateTextureObject, createTexture);
  CALL(cudaEventElapsedTime_v2, cudaEventElapsedTime);
  CALL(cudaGetDeviceProperties_v2, getDeviceProperties);
  CALL(cudaGetSurfaceObjectResourceDesc, getResource);
  CALL(cudaGetTextureObjectResourceDesc, getResource);
  CALL(cudaGetTextureObjectResourceViewDesc, getView);
  CALL(cudaPointerGetAttributes, getPointerAttributes);
  CALL(cudaRuntimeGetVersion, getRuntimeVersion);
  CALL(cudaThreadExit, cudaDeviceReset);
  CALL(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig);
  CALL(cudaThreadGetLimit, cudaDeviceGetLimit);
  CALL(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig);
  CALL(cudaThreadSetLimit, cudaDeviceSetLimit);
  CALL(cudaThreadSynchronize, cudaDeviceSynchronize);
  STREAM_CALL(cudaMemcpy3DBatchAsync, copyBatch3D);
  STREAM_CALL(cudaMemcpyBatchAsync, copyBatch);
  STREAM_CALL(cudaStreamGetCaptureInfo_v2, getCaptureInfo);
  STREAM_CALL(cudaStreamGetCaptureInfo_v3, cudaStreamGetCaptureInfo);
  WITH_V2(CALL, cudaGraphAddDependencies, changeEdges<cudaGraphAddDependencies>);
  WITH_V2(CALL, cudaGraphAddNode, addNode);
  WITH_V2(CALL, cudaGraphGetEdges, getEdges);
  WITH_V2(CALL, cudaGraphNodeGetDependencies, getNeighbours<cudaGraphNodeGetDependencies>);
  WITH_V2(CALL, cudaGraphNodeGetDependentNodes, getNeighbours<cudaGraphNodeGetDependentNodes>);
  WITH_V2(CALL, cudaGraphRemoveDependencies, changeEdges<cudaGraphRemoveDependencies>);
  WITH_V2(CALL, cudaMemAdvise, advise);
  WITH_V2(STREAM_CALL, cudaMemPrefetchAsync, prefetch);
  WITH_V2(STREAM_CALL, cudaStreamUpdateCaptureDependencies, updateCapture);
}

} // namespace
} // namespace warpcc::cpu
