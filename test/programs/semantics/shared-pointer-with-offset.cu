// flags: -O3 -arch=sm_90
// targets: gpu emulate
// A generic pointer that is biased below a __shared__ array must reach the array once the bias is added.
#include <cstdio>
#include <vector>

constexpr int block_size = 256;

__global__ void reverse_tiles(int *output, const int *input, bool use_tile) {
  __shared__ int tile[block_size];
  int start = blockIdx.x * block_size;
  tile[threadIdx.x] = input[start + threadIdx.x];
  __syncthreads();
  const int *source = use_tile ? tile - start : input;
  output[start + threadIdx.x] = source[start + block_size - 1 - threadIdx.x];
}

int main() {
  constexpr int block_count = 64, element_count = block_count * block_size;
  constexpr size_t byte_count = element_count * sizeof(int);
  std::vector<int> values(element_count);
  for (int index = 0; index < element_count; ++index)
    values[index] = index;
  int *input, *output;
  cudaMalloc(&input, byte_count);
  cudaMalloc(&output, byte_count);
  cudaMemcpy(input, values.data(), byte_count, cudaMemcpyHostToDevice);
  reverse_tiles<<<block_count, block_size>>>(output, input, true);
  cudaError_t status = cudaMemcpy(values.data(), output, byte_count, cudaMemcpyDeviceToHost);
  int mismatch_count = 0;
  for (int index = 0; index < element_count; ++index)
    mismatch_count += values[index] != (index ^ (block_size - 1));
  printf("%s: mismatch_count is %d, expected 0\n", cudaGetErrorName(status), mismatch_count);
  return status != cudaSuccess || mismatch_count != 0;
}
