// flags: -O3 -arch=sm_90
// targets: gpu emulate
// A cluster size set with cudaFuncSetAttribute must apply to a launch of any grid size.
#include <cooperative_groups.h>
#include <cstdio>
#include <vector>

__global__ void add_cluster_size(int *output, const int *input) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  output[index] = input[index] + cooperative_groups::this_cluster().num_blocks();
}

int main() {
  constexpr int element_count = 5120000, block_size = 256, cluster_width = 2;
  std::vector<int> output(element_count);
  size_t byte_count = element_count * sizeof(int);
  int *device_input, *device_output;
  cudaMalloc(&device_input, byte_count);
  cudaMalloc(&device_output, byte_count);
  cudaMemset(device_input, 0, byte_count);
  cudaFuncSetAttribute(add_cluster_size, cudaFuncAttributeRequiredClusterWidth, cluster_width);
  cudaFuncSetAttribute(add_cluster_size, cudaFuncAttributeRequiredClusterHeight, 1);
  cudaFuncSetAttribute(add_cluster_size, cudaFuncAttributeRequiredClusterDepth, 1);
  add_cluster_size<<<element_count / block_size, block_size>>>(device_output, device_input);
  cudaMemcpy(output.data(), device_output, byte_count, cudaMemcpyDeviceToHost);
  cudaError_t status = cudaGetLastError();
  int mismatch_count = 0;
  for (int value : output)
    mismatch_count += value != cluster_width;
  printf("%s: output[0] is %d, expected %d\n", cudaGetErrorName(status), output[0], cluster_width);
  return status != cudaSuccess || mismatch_count != 0;
}
