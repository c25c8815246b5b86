// flags: -O3 -arch=sm_90
// targets: gpu emulate
// `array - 1` with one-based indices aliases `array`, even if it points into the preceding allocation.
#include <cstdio>
#include <vector>

__global__ void gather_rows(int *output, const int *one_based, const int *indices, int height,
                            int width) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < width)
    for (int row = 0; row < height; ++row)
      output[row * width + column] = one_based[indices[row * width + column]] + 1;
}

int main() {
  constexpr int height = 63, width = 1024, element_count = (height + 1) * width;
  constexpr size_t byte_count = element_count * sizeof(int);
  std::vector<int> indices(element_count), matrix(element_count);
  for (int index = 0; index < element_count; ++index)
    indices[index] = index + 1;
  int *device_indices, *preceding, *device_matrix;
  cudaMalloc(&device_indices, byte_count);
  cudaMalloc(&preceding, byte_count);
  cudaMalloc(&device_matrix, byte_count);
  printf("allocations are adjacent: %d\n", preceding + element_count == device_matrix);
  cudaMemcpy(device_indices, indices.data(), byte_count, cudaMemcpyHostToDevice);
  cudaMemset(device_matrix, 0, byte_count);
  // Each row is computed from the previous row. Each thread owns one column.
  gather_rows<<<width / 128, 128>>>(device_matrix + width, device_matrix - 1, device_indices,
                                    height, width);
  cudaError_t status = cudaMemcpy(matrix.data(), device_matrix, byte_count, cudaMemcpyDeviceToHost);
  int mismatch_count = 0;
  for (int index = 0; index < element_count; ++index)
    mismatch_count += matrix[index] != index / width;
  printf("%s: mismatch_count is %d, expected 0\n", cudaGetErrorName(status), mismatch_count);
  return status != cudaSuccess || mismatch_count != 0;
}
