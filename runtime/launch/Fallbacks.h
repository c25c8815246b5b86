// A kernel may need more registers under warpcc than under nvcc, and then fit no block of the size
// that its program launches. Such a launch runs a copy of the kernel that has fewer registers.
#pragma once

#include "runtime/launch/Records.h"

#include <cuda_runtime_api.h>

namespace warpcc::launch::inline WARPCC_GUARD_VERSION {

struct LaunchShape {
  dim3 grid, block;
  size_t sharedBytes = 0;
  bool isCooperative = false;

  unsigned getBlockThreads() const { return block.x * block.y * block.z; }
};

inline bool areBlocksCoresident(const void *kernel, const LaunchShape &shape, int device) {
  int blocksPerMultiprocessor = 0, multiprocessorCount = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocksPerMultiprocessor, kernel,
                                                shape.getBlockThreads(), shape.sharedBytes);
  cudaDeviceGetAttribute(&multiprocessorCount, cudaDevAttrMultiProcessorCount, device);
  return uint64_t(shape.grid.x) * shape.grid.y * shape.grid.z <=
         uint64_t(blocksPerMultiprocessor) * multiprocessorCount;
}

/// Gives `fallback` the attributes that the program has set for `kernel`.
[[gnu::cold]] inline bool copyAttributes(const void *kernel, const void *fallback) {
  static constexpr struct {
    cudaFuncAttribute attribute;
    int cudaFuncAttributes::*field;
  } settable[] = {
      {cudaFuncAttributeMaxDynamicSharedMemorySize, &cudaFuncAttributes::maxDynamicSharedSizeBytes},
      {cudaFuncAttributePreferredSharedMemoryCarveout, &cudaFuncAttributes::preferredShmemCarveout},
      {cudaFuncAttributeNonPortableClusterSizeAllowed,
       &cudaFuncAttributes::nonPortableClusterSizeAllowed},
      {cudaFuncAttributeRequiredClusterWidth, &cudaFuncAttributes::requiredClusterWidth},
      {cudaFuncAttributeRequiredClusterHeight, &cudaFuncAttributes::requiredClusterHeight},
      {cudaFuncAttributeRequiredClusterDepth, &cudaFuncAttributes::requiredClusterDepth}};
  cudaFuncAttributes expected, actual;
  if (cudaFuncGetAttributes(&expected, kernel) != cudaSuccess ||
      cudaFuncGetAttributes(&actual, fallback) != cudaSuccess)
    return false;
  for (auto [attribute, field] : settable)
    if (actual.*field != expected.*field)
      cudaFuncSetAttribute(fallback, attribute, expected.*field);
  return true;
}

/// The generic kernel if the launch fits it, or if it fits no fallback either.
[[gnu::noinline]] inline const void *selectFallback(KernelState &state, const LaunchShape &shape) {
  unsigned threadCount = shape.getBlockThreads();
  int device;
  if (!state.fallbackMask || threadCount == 0 || threadCount > 1024 ||
      cudaGetDevice(&device) != cudaSuccess)
    return state.stub;
  uint16_t uncachedThreads = 0;
  uint16_t &genericThreads =
      unsigned(device) < maxDeviceCount ? state.devices[device].genericThreads : uncachedThreads;
  if (cudaFuncAttributes attributes; !genericThreads) {
    if (cudaFuncGetAttributes(&attributes, state.stub) != cudaSuccess)
      return state.stub;
    genericThreads = attributes.maxThreadsPerBlock;
  }
  if (threadCount <= genericThreads &&
      (!shape.isCooperative || areBlocksCoresident(state.stub, shape, device)))
    return state.stub;
  for (unsigned index = 0; index < maxFallbacks; ++index)
    if (const void *fallback = &state.fallbackHandles[index];
        state.fallbackMask >> index & 1 &&
        fallbackRegisterLimits[index] <= computeRegisterLimit(threadCount) &&
        copyAttributes(state.stub, fallback) &&
        (!shape.isCooperative || areBlocksCoresident(fallback, shape, device)))
      return fallback;
  return state.stub;
}

} // namespace warpcc::launch::inline WARPCC_GUARD_VERSION
