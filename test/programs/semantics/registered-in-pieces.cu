// flags: -O3 -arch=sm_90
// targets: gpu emulate
// Pointers into one host array overlap even if cudaHostRegister has pinned the array in two ranges.
#include <cstdio>

constexpr int row_count = 64, column_count = 1024; // A row is one 4,096-byte page.
alignas(4096) int matrix[row_count + 1][column_count];

__global__ void increment_rows(int *output, const int *input, int height, int width) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < width)
    for (int row = 0; row < height; ++row)
      output[row * width + column] = input[row * width + column] + 1;
}

int main() {
  int *first_row = nullptr, *second_row = nullptr;
  cudaHostRegister(matrix[0], sizeof matrix[0], cudaHostRegisterMapped);
  cudaHostRegister(matrix[1], row_count * sizeof matrix[0], cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&first_row, matrix[0], 0);
  cudaHostGetDevicePointer(&second_row, matrix[1], 0);
  if (cudaGetLastError() != cudaSuccess || second_row != first_row + column_count) {
    printf("the two ranges are not mapped at contiguous device addresses\n");
    return 2;
  }
  // Each row is computed from the previous row. Each thread owns one column.
  increment_rows<<<column_count / 128, 128>>>(second_row, first_row, row_count, column_count);
  cudaError_t status = cudaDeviceSynchronize();
  int mismatch_count = 0;
  for (int row = 0; row <= row_count; ++row)
    for (int value : matrix[row])
      mismatch_count += value != row;
  printf("%s: mismatch_count is %d, expected 0\n", cudaGetErrorName(status), mismatch_count);
  return status != cudaSuccess || mismatch_count != 0;
}
