// flags: -O3 -arch=sm_90
// targets: gpu cpu emulate
// A device `new` that exceeds the heap returns null, and the program's null test must detect it.
#include <cstdio>

__device__ char *buffer;

__global__ void allocate_buffer(int *failure_count, size_t byte_count) {
  char *allocation = new char[byte_count];
  if (allocation == nullptr) {
    ++*failure_count;
    return;
  }
  buffer = allocation;
}

int main() {
  int *device_count, failure_count = -1;
  cudaMalloc(&device_count, sizeof(int));
  cudaMemset(device_count, 0, sizeof(int));
  allocate_buffer<<<1, 1>>>(device_count, 100 << 20); // The default heap has 8 MiB.
  cudaError_t status =
      cudaMemcpy(&failure_count, device_count, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%s: failure_count is %d, expected 1\n", cudaGetErrorName(status), failure_count);
  return status != cudaSuccess || failure_count != 1;
}
