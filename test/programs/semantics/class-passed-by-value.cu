// flags: -O3 -arch=sm_90
// targets: gpu cpu emulate
// A handle that is moved out of a by-value parameter must be released exactly once.
#include <cstdio>

struct Handle {
  int *release_count;
  __device__ explicit Handle(int *counter) : release_count(counter) {}
  __device__ Handle(Handle &&other) noexcept : release_count(other.release_count) {
    other.release_count = nullptr;
  }
  __device__ ~Handle() {
    if (release_count)
      ++*release_count;
  }
};

__device__ void consume_handle(Handle handle) { Handle owner(static_cast<Handle &&>(handle)); }

__global__ void transfer_handle(int *release_count) { consume_handle(Handle(release_count)); }

int main() {
  int *device_count, release_count = -1;
  cudaMalloc(&device_count, sizeof(int));
  cudaMemset(device_count, 0, sizeof(int));
  transfer_handle<<<1, 1>>>(device_count);
  cudaError_t status =
      cudaMemcpy(&release_count, device_count, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%s: release_count is %d, expected 1\n", cudaGetErrorName(status), release_count);
  return status != cudaSuccess || release_count != 1;
}
