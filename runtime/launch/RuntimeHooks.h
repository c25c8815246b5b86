// What the guard does around the calls of the runtime API that name a kernel by its address.
// src/gpu/variants/HostGuards.cpp lists those calls.
#pragma once

#include "runtime/launch/Fallbacks.h"
#include "runtime/launch/Limits.h"

#include <span>

/// Defines a function that the compiler's code calls by `name`.
#define WARPCC_ENTRY_POINT(name, ...)                                                              \
  [[gnu::used]] inline __VA_ARGS__ asm(WARPCC_GUARD_SYMBOL(name));                                 \
  inline __VA_ARGS__

namespace warpcc::launch::inline WARPCC_GUARD_VERSION {

/// The kernels that have variants or fallbacks, hashed by the address of their stubs.
inline KernelState *kernelBuckets[251];

inline KernelState *&getBucket(const void *stub) {
  return kernelBuckets[uintptr_t(stub) % std::size(kernelBuckets)];
}

inline KernelState *findKernel(const void *stub) {
  KernelState *state = getBucket(stub);
  while (state && state->stub != stub)
    state = state->nextInBucket;
  return state;
}

inline void *selectKernel(const void *kernel, const LaunchShape &shape) {
  KernelState *state = findKernel(kernel);
  return const_cast<void *>(state ? selectFallback(*state, shape) : kernel);
}

WARPCC_ENTRY_POINT("fit_launch", const void *fitLaunch(const void *kernel, dim3 grid, dim3 block)) {
  return selectKernel(kernel, {grid, block});
}

WARPCC_ENTRY_POINT("fit_cooperative_launch",
                   const void *fitCooperativeLaunch(const void *kernel, dim3 grid, dim3 block,
                                                    void **, size_t sharedBytes)) {
  return selectKernel(kernel, {grid, block, sharedBytes, /*isCooperative=*/true});
}

WARPCC_ENTRY_POINT("fit_extended_launch",
                   const void *fitExtendedLaunch(const cudaLaunchConfig_t *config,
                                                 const void *kernel)) {
  if (!config || (config->numAttrs && !config->attrs))
    return kernel;
  LaunchShape shape = {config->gridDim, config->blockDim, config->dynamicSmemBytes};
  for (const cudaLaunchAttribute &attribute : std::span(config->attrs, config->numAttrs))
    shape.isCooperative |=
        attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative;
  return selectKernel(kernel, shape);
}

static_assert(sizeof(cudaGraphNodeParams) <= nodeParameterBytes);

WARPCC_ENTRY_POINT("fit_kernel_node",
                   const void *fitKernelNode(const cudaKernelNodeParams *parameters,
                                             cudaKernelNodeParams *copy)) {
  if (!parameters)
    return nullptr;
  *copy = *parameters;
  copy->func = selectKernel(copy->func, {copy->gridDim, copy->blockDim});
  return copy;
}

WARPCC_ENTRY_POINT("fit_node", const void *fitNode(const cudaGraphNodeParams *parameters,
                                                   cudaGraphNodeParams *copy)) {
  if (!parameters || parameters->type != cudaGraphNodeTypeKernel)
    return parameters;
  *copy = *parameters;
  copy->kernel.func =
      selectKernel(copy->kernel.func, {copy->kernel.gridDim, copy->kernel.blockDim});
  return copy;
}

/// A program that reads a graph node sees its own kernel.
WARPCC_ENTRY_POINT("restore_kernel_node",
                   void restoreKernelNode(cudaError_t status, cudaKernelNodeParams *parameters)) {
  if (status != cudaSuccess)
    return;
  for (KernelState *state : kernelBuckets)
    for (; state; state = state->nextInBucket)
      if (uintptr_t(parameters->func) - uintptr_t(state->fallbackHandles) < maxFallbacks)
        parameters->func = const_cast<void *>(state->stub);
}

inline void loadVariants(cudaError_t status, const void *kernel, bool areLimitsStale) {
  KernelState *state = status == cudaSuccess ? findKernel(kernel) : nullptr;
  int device;
  if (state && state->record && cudaGetDevice(&device) == cudaSuccess &&
      unsigned(device) < maxDeviceCount &&
      (areLimitsStale || !areLimitsKnown(state->devices[device])))
    queryDeviceLimits(*state, device);
}

/// Loading code can wait for running kernels. A program that loads a kernel ahead of time relies on
/// its launch not doing so.
WARPCC_ENTRY_POINT("on_kernel_loaded",
                   void onKernelLoaded(cudaError_t status, const void *kernel)) {
  loadVariants(status, kernel, /*areLimitsStale=*/false);
}

WARPCC_ENTRY_POINT("on_attribute_set",
                   void onAttributeSet(cudaError_t status, const void *kernel,
                                       cudaFuncAttribute attribute, int value)) {
  loadVariants(status, kernel,
               attribute == cudaFuncAttributeMaxDynamicSharedMemorySize
                   ? value < defaultSharedBytes
                   : attribute != cudaFuncAttributePreferredSharedMemoryCarveout);
}

} // namespace warpcc::launch::inline WARPCC_GUARD_VERSION
