// The API that describes and configures kernels, and computes their occupancy.
#include "runtime/cpu/api/Context.h"

#include <cuda_occupancy.h>

using namespace warpcc::cpu;

namespace {

/// There is no register allocation to report. This many never limits a block or its occupancy.
constexpr int nominalRegisters = 32;

Kernel &kernelFor(const void *function) { return context().modules.kernel(function); }

cudaFuncAttributes attributesOf(const Kernel &kernel) {
  const ModuleRecord &module = *kernel.module->record;
  const KernelSettings &settings = kernel.settings;
  size_t constantBytes = 0;
  for (const VariableRecord &variable : std::span(module.variables, module.variableCount))
    constantBytes += variable.space == VariableSpace::Constant ? variable.size : 0;
  return {.sharedSizeBytes = kernel.record->staticSharedBytes,
          .constSizeBytes = constantBytes,
          .localSizeBytes = kernel.record->localBytes,
          .maxThreadsPerBlock = int(kernel.maxThreadsPerBlock()),
          .numRegs = nominalRegisters,
          .ptxVersion = int(module.architecture),
          .binaryVersion = int(module.architecture),
          .maxDynamicSharedSizeBytes = settings.maxDynamicSharedBytes,
          .preferredShmemCarveout = settings.sharedCarveout,
          .clusterDimMustBeSet = settings.clusterMustBeSet,
          .requiredClusterWidth = int(settings.cluster.x),
          .requiredClusterHeight = int(settings.cluster.y),
          .requiredClusterDepth = int(settings.cluster.z),
          .clusterSchedulingPolicyPreference = settings.clusterPolicy,
          .nonPortableClusterSizeAllowed = settings.largeClustersAllowed};
}

void setAttribute(Kernel &kernel, cudaFuncAttribute attribute, int value) {
  KernelSettings &settings = kernel.settings;
  auto set = [&](auto &field, int least, int greatest) {
    require(value >= least && value <= greatest);
    field = value;
  };
  auto setClusterSide = [&](uint32_t &side) {
    require(kernel.record->requiredCluster.volume() == 0 || side == unsigned(value));
    set(side, 0, INT_MAX);
  };
  switch (attribute) {
  case cudaFuncAttributeMaxDynamicSharedMemorySize:
    return set(settings.maxDynamicSharedBytes, 0,
               context().device.properties().sharedMemPerBlockOptin -
                   kernel.record->staticSharedBytes);
  case cudaFuncAttributePreferredSharedMemoryCarveout:
    return set(settings.sharedCarveout, cudaSharedmemCarveoutDefault,
               cudaSharedmemCarveoutMaxShared);
  case cudaFuncAttributeRequiredClusterWidth:
    return setClusterSide(settings.cluster.x);
  case cudaFuncAttributeRequiredClusterHeight:
    return setClusterSide(settings.cluster.y);
  case cudaFuncAttributeRequiredClusterDepth:
    return setClusterSide(settings.cluster.z);
  case cudaFuncAttributeNonPortableClusterSizeAllowed:
    return set(settings.largeClustersAllowed, INT_MIN, INT_MAX);
  case cudaFuncAttributeClusterSchedulingPolicyPreference:
    return set(settings.clusterPolicy, cudaClusterSchedulingPolicyDefault,
               cudaClusterSchedulingPolicyLoadBalancing);
  default:
    fail(cudaErrorInvalidValue);
  }
}

/// The inputs of the toolkit's own occupancy calculator.
struct Occupancy {
  explicit Occupancy(const Kernel &kernel)
      : device(context().device.properties()), function(attributesOf(kernel)) {
    state.carveoutConfig = kernel.settings.sharedCarveout;
  }

  cudaOccDeviceProp device;
  cudaOccFuncAttributes function;
  cudaOccDeviceState state;
};

int residentBlocksInDevice(const Kernel &kernel, const cudaLaunchConfig_t &config) {
  const cudaDeviceProp &device = context().device.properties();
  require(device.clusterLaunch, cudaErrorNotSupported);
  const dim3 block = config.blockDim;
  return residentBlocks(kernel, block.x * block.y * block.z, config.dynamicSmemBytes) *
         device.multiProcessorCount;
}

} // namespace

int warpcc::cpu::residentBlocks(const Kernel &kernel, int threads, size_t dynamicSharedBytes) {
  Occupancy inputs(kernel);
  cudaOccResult result;
  require(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &inputs.device, &inputs.function,
                                                  &inputs.state, threads,
                                                  dynamicSharedBytes) == CUDA_OCC_SUCCESS);
  return result.activeBlocksPerMultiprocessor;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *function) {
  return apiCall([&] { deref(attributes) = attributesOf(kernelFor(function)); });
}

cudaError_t cudaFuncSetAttribute(const void *function, cudaFuncAttribute attribute, int value) {
  return apiCall([&] { setAttribute(kernelFor(function), attribute, value); });
}

cudaError_t cudaFuncSetCacheConfig(const void *function, cudaFuncCache preference) {
  return apiCall([&] {
    kernelFor(function);
    require(preference <= cudaFuncCachePreferEqual);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void *function, cudaSharedMemConfig banks) {
  return apiCall([&] {
    kernelFor(function);
    require(banks <= cudaSharedMemBankSizeEightByte);
  });
}

cudaError_t cudaFuncGetName(const char **name, const void *function) {
  return apiCall([&] { deref(name) = kernelFor(function).record->name; });
}

cudaError_t cudaFuncGetParamInfo(const void *function, size_t index, size_t *offset, size_t *size) {
  return apiCall([&] {
    const KernelRecord &kernel = *kernelFor(function).record;
    require(index < kernel.paramCount);
    deref(offset) = kernel.params[index].offset;
    setIfWanted(size, kernel.params[index].size);
  });
}

// A kernel's handle is its stub, which every call above takes.
cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *function) {
  return apiCall([&] {
    kernelFor(function);
    deref(handle) = static_cast<cudaKernel_t>(const_cast<void *>(function));
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *handle, const void *function) {
  return cudaGetKernel(reinterpret_cast<cudaKernel_t *>(handle), function);
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                            int value, int device) {
  return apiCall([&] {
    requireDevice(device);
    setAttribute(kernelFor(kernel), attribute, value);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks,
                                                                   const void *function,
                                                                   int threads, size_t sharedBytes,
                                                                   unsigned flags) {
  return apiCall([&] {
    require(flags <= cudaOccupancyDisableCachingOverride);
    deref(blocks) = residentBlocks(kernelFor(function), threads, sharedBytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function,
                                                          int threads, size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads,
                                                                sharedBytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *function,
                                                      int blocks, int threads) {
  return apiCall([&] {
    Occupancy inputs(kernelFor(function));
    require(cudaOccAvailableDynamicSMemPerBlock(&deref(bytes), &inputs.device, &inputs.function,
                                                &inputs.state, blocks,
                                                threads) == CUDA_OCC_SUCCESS);
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, const void *function,
                                                 const cudaLaunchConfig_t *config) {
  return apiCall([&] {
    const Kernel &kernel = kernelFor(function);
    const uint64_t required = kernel.settings.cluster.volume();
    deref(size) = residentBlocksInDevice(kernel, deref(config)) == 0 ? 0
                  : required                                         ? required
                                                                     : kernel.maxBlocksPerCluster();
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *function,
                                           const cudaLaunchConfig_t *config) {
  return apiCall([&] {
    const Kernel &kernel = kernelFor(function);
    uint64_t size = kernel.settings.cluster.volume();
    for (const cudaLaunchAttribute &given : listOf(deref(config).attrs, deref(config).numAttrs))
      if (given.id == cudaLaunchAttributeClusterDimension)
        size =
            Dim3{given.val.clusterDim.x, given.val.clusterDim.y, given.val.clusterDim.z}.volume();
    require(size > 0 && size <= kernel.maxBlocksPerCluster(), cudaErrorInvalidClusterSize);
    deref(clusters) = roundUp(residentBlocksInDevice(kernel, *config), size) / size;
  });
}
