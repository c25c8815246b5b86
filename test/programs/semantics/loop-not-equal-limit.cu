// flags: -O3 -arch=sm_90
// targets: gpu emulate
// With limit = -1, `row != limit && ...` ends by its second test, and overlapping pointers must work.
#include <cstdio>
#include <vector>

// A `limit` of -1 means no limit.
__global__ void sum_columns(int *sums, const int *matrix, int limit, int threshold, int width) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= width)
    return;
  int sum = 0;
  for (int row = 0; row != limit && sum < threshold; ++row) {
    sum += matrix[row * width + column];
    sums[column] = sum;
  }
}

int main() {
  constexpr int height = 64, width = 256, sum_row = 10, threshold = 30;
  std::vector<int> matrix(height * width, 1), sums(width);
  int *device_matrix;
  cudaMalloc(&device_matrix, matrix.size() * sizeof(int));
  for (int column = 0; column < width; ++column)
    matrix[25 * width + column] = 1000; // Reached only if row `sum_row` is read before its update.
  cudaMemcpy(device_matrix, matrix.data(), matrix.size() * sizeof(int), cudaMemcpyHostToDevice);
  int *device_sums = device_matrix + sum_row * width;
  sum_columns<<<2, 128>>>(device_sums, device_matrix, -1, threshold, width);
  cudaError_t status =
      cudaMemcpy(sums.data(), device_sums, width * sizeof(int), cudaMemcpyDeviceToHost);
  int mismatch_count = 0;
  for (int sum : sums)
    mismatch_count += sum != threshold;
  printf("%s: sums[0] is %d, expected %d\n", cudaGetErrorName(status), sums[0], threshold);
  return status != cudaSuccess || mismatch_count != 0;
}
