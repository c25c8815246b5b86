// The device's description, which launches it accepts, and what it says about kernels.
// flags: -arch=sm_90
// on purpose: failed-call
#include "runtime.h"

#include <string.h>

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void __cluster_dims__(2) paired() {}

__global__ void withShared(char, double *result) {
  __shared__ double values[1024];
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  *result = values[0];
}

template <class... Arguments>
static cudaError_t launch(void (*kernel)(Arguments...), dim3 grid, dim3 block, size_t shared = 0,
                          Arguments... arguments) {
  kernel<<<grid, block, shared>>>(arguments...);
  return cudaPeekAtLastError();
}

static cudaError_t launchInClusters(void (*kernel)(), unsigned grid, unsigned cluster) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster, 1, 1};
  const cudaLaunchConfig_t config{grid, 1, 0, nullptr, &attribute, 1};
  return cudaLaunchKernelEx(&config, kernel);
}

static void device() {
  int count = 0, value = 0;
  cudaDeviceProp properties;
  CHECK_CUDA(cudaGetDeviceCount(&count));
  CHECK_FAILS(cudaErrorInvalidDevice, cudaSetDevice(count));
  CHECK_FAILS(cudaErrorInvalidDevice, cudaGetDeviceProperties(&properties, -1));
  CHECK_INVALID(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
  CHECK_CUDA(cudaGetDeviceProperties(&properties, 0));
  CHECK_EQ(properties.major, 9);
  CHECK_EQ(properties.sharedMemPerBlockOptin, 227U * 1024);
  CHECK_CUDA(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  CHECK_EQ(value, properties.multiProcessorCount);

  size_t limit = 0;
  CHECK_CUDA(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
  CHECK_EQ(limit, 8U << 20);
  CHECK_CUDA(cudaDeviceSetLimit(cudaLimitStackSize, 2001));
  CHECK_CUDA(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  CHECK_EQ(limit, 2016U);
  CHECK_FAILS(cudaErrorUnsupportedLimit, cudaDeviceGetLimit(&limit, cudaLimitDevRuntimeSyncDepth));
  CHECK_INVALID(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  CHECK_EQ(strcmp(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady"), 0);
  CHECK_EQ(strcmp(cudaGetErrorString(cudaSuccess), "no error"), 0);
}

static void shapes() {
  CHECK_CUDA(launch(nothing, dim3(1, 3, 2), dim3(4, 4, 64)));
  CHECK_INVALID(launch(nothing, 0, 1));
  CHECK_INVALID(launch(nothing, 1, 0));
  CHECK_INVALID(launch(nothing, 1, 1025));
  CHECK_INVALID(launch(nothing, 1, dim3(32, 33)));
  CHECK_INVALID(launch(nothing, 1, dim3(1, 1, 65)));
  CHECK_INVALID(launch(nothing, dim3(1, 65536), 1));
  CHECK_INVALID(launch(nothing, 1U << 31, 1));
  CHECK_CUDA(launch(bounded, 1, 64));
  CHECK_INVALID(launch(bounded, 1, 65));
  CHECK_FAILS(cudaErrorInvalidDeviceFunction,
              cudaLaunchKernel(static_cast<const void *>(nullptr), 1, 1, nullptr, 0, nullptr));

  CHECK_CUDA(launch(paired, 4, 1));
  CHECK_FAILS(cudaErrorInvalidClusterSize, launch(paired, 3, 1));
  CHECK_FAILS(cudaErrorInvalidClusterSize, launchInClusters(paired, 4, 4));
  CHECK_CUDA(launchInClusters(nothing, 16, 8));
  CHECK_FAILS(cudaErrorInvalidClusterSize, launchInClusters(nothing, 16, 16));

  CHECK_CUDA(cudaLaunchCooperativeKernel(nothing, 64, 32, nullptr));
  CHECK_FAILS(cudaErrorCooperativeLaunchTooLarge,
              cudaLaunchCooperativeKernel(nothing, 100000, 32, nullptr));
  CHECK_LAUNCH();
}

static void sharedMemoryAndOccupancy() {
  double *result = pinned<double>();
  cudaFuncAttributes attributes;
  CHECK_CUDA(cudaFuncGetAttributes(&attributes, withShared));
  CHECK_EQ(attributes.sharedSizeBytes, 8192U);
  CHECK_EQ(attributes.maxDynamicSharedSizeBytes, 40 * 1024);
  CHECK_EQ(attributes.ptxVersion, 90);
  CHECK_CUDA(cudaFuncGetAttributes(&attributes, bounded));
  CHECK_EQ(attributes.maxThreadsPerBlock, 64);
  CHECK_CUDA(cudaFuncGetAttributes(&attributes, paired));
  CHECK_EQ(attributes.requiredClusterWidth, 2);
  CHECK_EQ(attributes.clusterDimMustBeSet, 1);
  size_t offset = 0, size = 0;
  CHECK_CUDA(cudaFuncGetParamInfo(reinterpret_cast<void *>(withShared), 1, &offset, &size));
  CHECK_EQ(offset, 8U);

  auto blocks = [](auto kernel, int threads, size_t shared) {
    int count = -1;
    CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, kernel, threads, shared));
    return count;
  };
  CHECK_EQ(blocks(nothing, 32, 0), 32);
  CHECK_EQ(blocks(nothing, 200, 0), 9);
  CHECK_EQ(blocks(nothing, 2048, 0), 0);
  CHECK_EQ(blocks(withShared, 32, 0), 25);
  CHECK_EQ(blocks(withShared, 32, 100000), 0);
  int grid = 0, block = 0;
  CHECK_CUDA(cudaOccupancyMaxPotentialBlockSize(&grid, &block, nothing));
  CHECK_EQ(block, 1024);

  constexpr auto dynamicLimit = cudaFuncAttributeMaxDynamicSharedMemorySize;
  CHECK_CUDA(launch(withShared, 1, 1, 40 * 1024, 'a', result));
  CHECK_INVALID(launch(withShared, 1, 1, (40 * 1024) + 1, 'a', result));
  CHECK_INVALID(cudaFuncSetAttribute(withShared, dynamicLimit, 220 * 1024));
  CHECK_CUDA(cudaFuncSetAttribute(withShared, dynamicLimit, 219 * 1024));
  CHECK_CUDA(launch(withShared, 1, 1, 219 * 1024, 'a', result));
  CHECK_EQ(blocks(withShared, 32, 100000), 2);
  CHECK_LAUNCH();
}

static void driverDescribesPointers() {
  int (*addressRange)(char **, size_t *, char *) = nullptr;
  CHECK_CUDA(cudaGetDriverEntryPointByVersion(
      "cuMemGetAddressRange", reinterpret_cast<void **>(&addressRange), 12000, cudaEnableDefault));
  char *device = nullptr, *base = nullptr, plain = 0;
  size_t size = 0;
  CHECK_CUDA(cudaMalloc(&device, 1000));
  CHECK_EQ(addressRange(&base, &size, device + 999), 0);
  CHECK(base == device && size == 1000);
  CHECK_EQ(addressRange(&base, &size, &plain), 500);
  CHECK_CUDA(cudaGetLastError());
  CHECK_CUDA(cudaFree(device));
}

int main() {
  device();
  shapes();
  sharedMemoryAndOccupancy();
  driverDescribesPointers();
}
