// flags: -O3 -arch=sm_90
// targets: gpu emulate
// A static __constant__ in a system header must hold the value that host-only code copies to it.
#include <cstdio>

// Flag 3 of this line marker makes the following lines a system header, as -isystem does.
# 1 "library/scale.h" 3
static __constant__ int scale;

inline cudaError_t set_scale(int value) {
#ifndef __CUDA_ARCH__
  return cudaMemcpyToSymbol(scale, &value, sizeof value);
#else
  return cudaErrorNotSupported;
#endif
}
# 18 "constant-in-system-header.cu"

__global__ void read_scale(int *result) { *result = scale; }

int main() {
  int *device_result, result = -1;
  cudaMalloc(&device_result, sizeof result);
  cudaError_t status = set_scale(42);
  read_scale<<<1, 1>>>(device_result);
  cudaMemcpy(&result, device_result, sizeof result, cudaMemcpyDeviceToHost);
  printf("%s: result is %d, expected 42\n", cudaGetErrorName(status), result);
  return status != cudaSuccess || result != 42;
}
