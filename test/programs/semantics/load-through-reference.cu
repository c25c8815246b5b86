// flags: -O3 -arch=sm_90
// targets: gpu cpu emulate
// A load through a reference must not execute when the condition that guards it is false.
#include <cstdio>

__device__ int select_value(bool is_present, const int &value) { return is_present ? value : -1; }

__global__ void read_optional(int *result, const int *optional) {
  *result = select_value(optional != nullptr, *optional);
}

int main() {
  int *device_result, result = 0;
  cudaMalloc(&device_result, sizeof result);
  read_optional<<<1, 1>>>(device_result, nullptr);
  cudaError_t status = cudaMemcpy(&result, device_result, sizeof result, cudaMemcpyDeviceToHost);
  printf("%s: result is %d, expected -1\n", cudaGetErrorName(status), result);
  return status != cudaSuccess || result != -1;
}
