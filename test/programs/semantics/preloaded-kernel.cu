// flags: -O3 -arch=sm_90
// targets: gpu
// After cudaFuncGetAttributes has loaded a kernel, its first launch must not wait for running kernels.
#include <cstdio>

constexpr long long timeout_cycles = 2000000000; // About one second.

__global__ void wait_for_value(const volatile int *value, int *timed_out) {
  long long start = clock64();
  while (*value == 0 && clock64() - start < timeout_cycles) {
  }
  *timed_out = *value == 0;
}

__global__ void increment_values(int *output, const int *input, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    output[index] = input[index] + 1;
}

int main() {
  constexpr int count = 256;
  int *input, *output, *device_timed_out, timed_out = -1;
  cudaMalloc(&input, count * sizeof(int));
  cudaMalloc(&output, count * sizeof(int));
  cudaMalloc(&device_timed_out, sizeof(int));
  cudaMemset(input, 0, count * sizeof(int));
  cudaMemset(output, 0, count * sizeof(int));
  cudaStream_t consumer_stream, producer_stream;
  cudaStreamCreateWithFlags(&consumer_stream, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&producer_stream, cudaStreamNonBlocking);
  // The programming guide prescribes this preloading for concurrent kernels under lazy loading.
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, wait_for_value);
  cudaFuncGetAttributes(&attributes, increment_values);
  cudaDeviceSynchronize();
  wait_for_value<<<1, 1, 0, consumer_stream>>>(output, device_timed_out);
  increment_values<<<1, count, 0, producer_stream>>>(output, input, count);
  cudaDeviceSynchronize();
  cudaMemcpy(&timed_out, device_timed_out, sizeof(int), cudaMemcpyDeviceToHost);
  cudaError_t status = cudaGetLastError();
  printf("%s: timed_out is %d, expected 0\n", cudaGetErrorName(status), timed_out);
  return status != cudaSuccess || timed_out != 0;
}
