// flags: -O3 -arch=sm_90
// targets: gpu emulate
// Aligned counters at an odd offset from an unaligned base pointer must be updated correctly.
#include <cstdio>
#include <vector>

constexpr int bin_count = 16, header_size = 3;

__global__ void count_keys(char *packet, const int *keys, int key_count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < key_count)
    atomicAdd(reinterpret_cast<unsigned *>(packet + header_size) + keys[index], 1u);
}

int main() {
  constexpr int key_count = 1 << 19;
  std::vector<int> keys(key_count);
  for (int index = 0; index < key_count; ++index)
    keys[index] = index % bin_count;
  unsigned counters[bin_count] = {};
  int *device_keys;
  char *buffer;
  cudaMalloc(&device_keys, key_count * sizeof(int));
  cudaMalloc(&buffer, 4 + sizeof counters);
  cudaMemcpy(device_keys, keys.data(), key_count * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(buffer, 0, 4 + sizeof counters);
  char *packet = buffer + 4 - header_size; // The counters start at buffer + 4, which is aligned.
  count_keys<<<key_count / 256, 256>>>(packet, device_keys, key_count);
  cudaError_t status = cudaMemcpy(counters, buffer + 4, sizeof counters, cudaMemcpyDeviceToHost);
  int mismatch_count = 0;
  for (unsigned counter : counters)
    mismatch_count += counter != key_count / bin_count;
  printf("%s: mismatch_count is %d, expected 0\n", cudaGetErrorName(status), mismatch_count);
  return status != cudaSuccess || mismatch_count != 0;
}
