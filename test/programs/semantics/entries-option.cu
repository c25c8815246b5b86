// flags: -O3 -arch=sm_90 --entries increment_values
// targets: gpu
// A launch of a kernel that --entries selects must leave cudaSuccess as the last error.
#include <cstdio>

extern "C" __global__ void increment_values(int *values, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    values[index] += 1;
}

int main() {
  constexpr int count = 256;
  int *device_values, values[count] = {};
  cudaMalloc(&device_values, sizeof values);
  cudaMemset(device_values, 0, sizeof values);
  increment_values<<<1, count>>>(device_values, count);
  cudaError_t status = cudaGetLastError();
  cudaMemcpy(values, device_values, sizeof values, cudaMemcpyDeviceToHost);
  printf("last error is %s, expected cudaSuccess; values[0] is %d, expected 1\n",
         cudaGetErrorName(status), values[0]);
  return status != cudaSuccess || values[0] != 1;
}
