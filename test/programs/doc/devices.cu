// on purpose: failed-call race:store
// reports: bad-pointer:store misaligned:store fault:stop fault:stop
#include "claims.h"

#include <assert.h>
#include <string.h>

__device__ int state = 7;

__global__ void __launch_bounds__(256) store(int *to, int value) {
  __shared__ int passed[2];
  passed[threadIdx.x % 2] = value;
  __syncthreads();
  *to = state = passed[0];
}
__global__ void stop(bool asserts) {
  assert(!asserts);
  __trap();
}
__global__ void allocate(int *aligned) {
  void *small = malloc(4);
  *aligned = small && size_t(small) % 16 == 0 && !malloc(size_t(1) << 30);
  free(small);
}
__global__ void fetch(cudaTextureObject_t texture, int *to) { *to = tex1Dfetch<int>(texture, 1); }

/// The CPU target allows a few things that a GPU refuses.
bool isGpu() {
  cudaDeviceProp properties;
  WORKS(cudaGetDeviceProperties(&properties, 0));
  return strncmp(properties.name, "NVIDIA", 6) == 0;
}

void faults() {
  inChildProcess([] {
    store<<<1, 1>>>(reinterpret_cast<int *>(256), 1);
    FAILS(cudaErrorIllegalAddress, cudaDeviceSynchronize());
    int *x = nullptr;
    FAILS(cudaErrorIllegalAddress, cudaMalloc(&x, 4));
  });
  inChildProcess([] {
    store<<<1, 1>>>(reinterpret_cast<int *>(managed<char>(8) + 1), 1);
    if (isGpu())
      FAILS(cudaErrorMisalignedAddress, cudaDeviceSynchronize());
    else
      cudaDeviceSynchronize();
  });
  inChildProcess([] {
    stop<<<1, 1>>>(true);
    FAILS(cudaErrorAssert, cudaDeviceSynchronize());
  });
  inChildProcess([] {
    stop<<<1, 1>>>(false);
    FAILS(cudaErrorLaunchFailure, cudaDeviceSynchronize());
  });
}

void queries() {
  int count = 0, device = -1, major = 0;
  cudaDeviceProp properties;
  PASSES(nullptr, cudaGetDeviceCount(&count));
  PASSES(nullptr, cudaSetDevice(0));
  PASSES(nullptr, cudaGetDevice(&device));
  PASSES(nullptr, cudaGetDeviceProperties(&properties, 0));
  PASSES(nullptr, cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
  HOLDS(count > 0 && device == 0 && major == properties.major && properties.warpSize == 32);
  FAILS(cudaErrorInvalidValue, cudaGetDeviceCount(nullptr));
  FAILS(cudaErrorInvalidValue, cudaGetDevice(nullptr));
  FAILS(cudaErrorInvalidDevice, cudaSetDevice(count));
  FAILS(cudaErrorInvalidDevice, cudaGetDeviceProperties(&properties, count));
  FAILS(cudaErrorInvalidValue, cudaGetDeviceProperties(nullptr, 0));
  FAILS(cudaErrorInvalidDevice, cudaDeviceGetAttribute(&major, cudaDevAttrWarpSize, count));
  FAILS(cudaErrorInvalidValue, cudaDeviceGetAttribute(&major, cudaDeviceAttr(250), 0));
}

void errorRecord() {
  HOLDS(cudaSetDevice(-1) == cudaErrorInvalidDevice);
  WORKS(cudaDeviceSynchronize());
  HOLDS(cudaPeekAtLastError() == cudaErrorInvalidDevice);
  HOLDS(cudaGetLastError() == cudaErrorInvalidDevice);
  PASSES(nullptr, cudaPeekAtLastError());
  PASSES(nullptr, cudaGetLastError());
  PASSES(nullptr, strcmp(cudaGetErrorName(cudaErrorInvalidValue), "cudaErrorInvalidValue"));
  PASSES(nullptr, cudaGetErrorString(cudaError_t(1000)) == nullptr);
}

void launches(int *x) {
  int value = 3;
  void *arguments[] = {&x, &value};
  WORKS(cudaLaunchKernel(store, dim3(1, 65535), 1, arguments));
  PASSES(nullptr, (cudaLaunchKernel(store, 1, 1, arguments), value = 4, cudaGetLastError()));
  HOLDS(*x == 3);
  FAILS(cudaErrorInvalidValue, cudaLaunchKernel(store, 0, 1, arguments));
  FAILS(cudaErrorInvalidValue, cudaLaunchKernel(store, dim3(1, 65536), 1, arguments));
  FAILS(cudaErrorInvalidValue, cudaLaunchKernel(store, 1, dim3(1, 1, 65), arguments));
  FAILS(cudaErrorInvalidValue, cudaLaunchKernel(store, 1, 257, arguments));
  FAILS(cudaErrorInvalidValue, cudaLaunchKernel(store, 1, 1, arguments, 49 << 10));
  stop<<<1, 1025>>>(false);
  WORKS(cudaDeviceSynchronize());
  FAILS(cudaErrorInvalidValue, cudaGetLastError());

  constexpr auto mostShared = cudaFuncAttributeMaxDynamicSharedMemorySize;
  WORKS(cudaFuncSetAttribute(store, mostShared, 49 << 10));
  WORKS(cudaLaunchKernel(store, 1, 1, arguments, 49 << 10));
  FAILS(cudaErrorInvalidValue, cudaFuncSetAttribute(store, mostShared, 1 << 20));
  cudaFuncAttributes attributes;
  WORKS(cudaFuncGetAttributes(&attributes, store));
  HOLDS(attributes.maxThreadsPerBlock == 256 && attributes.sharedSizeBytes < 1024);
  FAILS(cudaErrorInvalidValue, cudaFuncGetAttributes(nullptr, store));

  int blocks = 0, grid = 0, block = 0;
  WORKS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store, 256, 0));
  HOLDS(blocks > 0);
  WORKS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store, 256, 1 << 20));
  HOLDS(blocks == 0);
  FAILS(cudaErrorInvalidValue, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store, 0, 0));
  WORKS(cudaOccupancyMaxPotentialBlockSize(&grid, &block, store));
  HOLDS(grid > 0 && block > 0 && block <= 256);
  FAILS(cudaErrorInvalidValue, cudaOccupancyMaxPotentialBlockSize(nullptr, &block, store));
}

void limits(int *x) {
  size_t size = 0;
  WORKS(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
  HOLDS(size == 8 << 20);
  WORKS(cudaDeviceSetLimit(cudaLimitStackSize, 1500));
  WORKS(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  HOLDS(size >= 1500);
  allocate<<<1, 1>>>(x);
  WORKS(cudaDeviceSynchronize());
  HOLDS(*x == 1);
  if (isGpu())
    FAILS(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
}

void textures(int *x) {
  int *texels = nullptr;
  WORKS(cudaMalloc(&texels, 64));
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {texels, cudaCreateChannelDesc<int>(), 64};
  cudaTextureDesc reading = {};
  cudaTextureObject_t texture = 0;
  FAILS(cudaErrorInvalidValue, cudaCreateTextureObject(&texture, nullptr, &reading, nullptr));
  WORKS(cudaCreateTextureObject(&texture, &resource, &reading, nullptr));
  WORKS(cudaMemset(texels, 1, 64));
  fetch<<<1, 1>>>(texture, x);
  WORKS(cudaDeviceSynchronize());
  HOLDS(*x == 0x01010101);
}

int main() {
  faults();
  int *x = managed<int>(1), value = 0;
  queries();
  errorRecord();
  launches(x);
  limits(x);
  textures(x);
  WORKS(cudaDeviceReset());
  WORKS(cudaMemcpyFromSymbol(&value, state, sizeof value));
  HOLDS(value == 7);
  return failures;
}
