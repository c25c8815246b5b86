// What a device allows a kernel and its variants.
#pragma once

#include "runtime/launch/Records.h"

#include <cuda_runtime_api.h>

#include <algorithm>

namespace warpcc::launch::inline WARPCC_GUARD_VERSION {

/// Plan as for a GPU of this size, unless it is 0. Small tests can then reach every variant.
inline int assumedMultiprocessors;
constexpr int defaultSharedBytes = 48 * 1024;

inline bool areLimitsKnown(const DeviceLimits &limits) {
  return __atomic_load_n(&limits.multiprocessors, __ATOMIC_ACQUIRE);
}

/// This also loads the variants. Host threads that race here store the same values.
[[gnu::cold]] inline bool queryDeviceLimits(KernelState &state, int device) {
  DeviceLimits &limits = state.devices[device];
  int multiprocessors;
  cudaFuncAttributes kernel, variant;
  if (cudaFuncGetAttributes(&kernel, state.stub) != cudaSuccess ||
      cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device) !=
          cudaSuccess)
    return false;
  constexpr int toleratedSpillBytes = 32;
  limits.genericThreads = kernel.maxThreadsPerBlock;
  limits.requiresClusters = kernel.requiredClusterWidth || kernel.requiredClusterHeight ||
                            kernel.requiredClusterDepth || kernel.clusterDimMustBeSet;
  int dynamicSharedBytes =
      std::min<int>(kernel.maxDynamicSharedSizeBytes, defaultSharedBytes - kernel.sharedSizeBytes);
  for (unsigned i = 0; i < state.record->variantCount; ++i) {
    if (cudaFuncGetAttributes(&variant, &state.handles[i]) != cudaSuccess)
      return false;
    dynamicSharedBytes =
        std::min<int>(dynamicSharedBytes, defaultSharedBytes - variant.sharedSizeBytes);
    bool spills = variant.localSizeBytes > kernel.localSizeBytes + toleratedSpillBytes;
    limits.variantThreads[i] = spills ? 0 : variant.maxThreadsPerBlock;
  }
  limits.dynamicSharedBytes = dynamicSharedBytes;
  if (assumedMultiprocessors > 0)
    multiprocessors = assumedMultiprocessors;
  __atomic_store_n(&limits.multiprocessors, multiprocessors, __ATOMIC_RELEASE);
  return true;
}

} // namespace warpcc::launch::inline WARPCC_GUARD_VERSION
