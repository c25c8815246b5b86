// flags: -O3 -arch=sm_90 --extended-lambda
// targets: gpu emulate
// An ordinary lambda under #ifndef __CUDA_ARCH__ must not change which kernel a later device lambda launches.
#include <cstdio>

template <class Function>
__global__ void apply_function(int *output, int input, Function function) {
  *output = function(input);
}

int main() {
  int *device_results;
  cudaMalloc(&device_results, 2 * sizeof(int));
  cudaMemset(device_results, 0, 2 * sizeof(int));
#ifndef __CUDA_ARCH__
  auto log_input = [](int value) { return std::printf("input = %d\n", value); };
  log_input(10);
#endif
  apply_function<<<1, 1>>>(device_results, 10, [] __device__(int value) { return value + 1; });
  apply_function<<<1, 1>>>(device_results + 1, 10, [] __device__(int value) { return value * 3; });
  cudaError_t launch_status = cudaGetLastError();
  int results[2] = {};
  cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost);
  cudaFree(device_results);
  std::printf("%s, results = {%d, %d}, expected {11, 30}\n", cudaGetErrorName(launch_status),
              results[0], results[1]);
  return launch_status != cudaSuccess || results[0] != 11 || results[1] != 30;
}
