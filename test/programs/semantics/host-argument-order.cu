// flags: -O3 -arch=sm_90
// targets: gpu emulate
// The arguments of host calls and kernel launches must be evaluated right to left, as under nvcc with GCC on x86-64.
#include <cstdio>

static int counter = 0;
static int increment_counter() { return ++counter; }

__host__ __device__ int combine_digits(int hundreds, int tens, int units) {
  return 100 * hundreds + 10 * tens + units;
}

__global__ void store_digits(int *output, int hundreds, int tens, int units) {
  *output = combine_digits(hundreds, tens, units);
}

int main() {
  int host_result = combine_digits(increment_counter(), increment_counter(), increment_counter());
  std::printf("host_result = %d, expected 321\n", host_result);

  int launch_result = 0, *device_result;
  cudaMalloc(&device_result, sizeof(int));
  store_digits<<<1, 1>>>(device_result, increment_counter(), increment_counter(),
                         increment_counter());
  cudaMemcpy(&launch_result, device_result, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(device_result);
  std::printf("launch_result = %d, expected 654\n", launch_result);
  return host_result != 321 || launch_result != 654;
}
