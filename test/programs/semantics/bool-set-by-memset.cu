// flags: -O3 -arch=sm_90
// targets: gpu emulate
// A bool whose byte cudaMemset has set to 0xff must behave as true.
#include <cstdio>

__global__ void select_by_flag(int *result, const bool *flag) { *result = *flag ? 1 : 0; }

__global__ void negate_flag(int *result, const bool *flag) { *result = !*flag; }

int main() {
  bool *flag;
  int *device_results, results[2] = {-1, -1};
  cudaMalloc(&flag, sizeof(bool));
  cudaMalloc(&device_results, sizeof results);
  cudaMemset(flag, 0xff, sizeof(bool));
  select_by_flag<<<1, 1>>>(device_results, flag);
  negate_flag<<<1, 1>>>(device_results + 1, flag);
  cudaError_t status = cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost);
  printf("`flag ? 1 : 0` is %d, expected 1; `!flag` is %d, expected 0\n", results[0], results[1]);
  return status != cudaSuccess || results[0] != 1 || results[1] != 0;
}
