// flags: -O3 -arch=sm_90
// targets: gpu emulate
// A size_t loop that counts down until it wraps must read its own stores through an overlapping pointer.
#include <cstdio>
#include <vector>

__global__ void increment_rows(int *output, const int *input, size_t row_count, int column_count) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < column_count)
    for (size_t row = row_count - 1; row < row_count; --row)
      output[row * column_count + column] = input[row * column_count + column] + 1;
}

int main() {
  constexpr int row_count = 512, column_count = 256;
  std::vector<int> matrix((row_count + 1) * column_count);
  size_t byte_count = matrix.size() * sizeof(int);
  int *device_matrix;
  cudaMalloc(&device_matrix, byte_count);
  cudaMemset(device_matrix, 0, byte_count);
  // Each row is computed from the next row of the same matrix. Each thread owns one column.
  increment_rows<<<2, 128>>>(device_matrix, device_matrix + column_count, row_count, column_count);
  cudaError_t status = cudaMemcpy(matrix.data(), device_matrix, byte_count, cudaMemcpyDeviceToHost);
  int mismatch_count = 0;
  for (int index = 0; index < int(matrix.size()); ++index)
    mismatch_count += matrix[index] != row_count - index / column_count;
  printf("%s: mismatch_count is %d, expected 0\n", cudaGetErrorName(status), mismatch_count);
  return status != cudaSuccess || mismatch_count != 0;
}
