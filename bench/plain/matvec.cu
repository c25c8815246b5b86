// A matrix times a vector with a thread per row: few threads, each bound by latency.
#include "../harness.h"

__global__ void matvec(float *y, const float *matrix, const float *x, int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int k = 0; k < columns; ++k)
    sum += matrix[row * columns + k] * x[k];
  y[row] = sum;
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int rows = harness.size(5000, 300), columns = harness.size(4096, 68);
  auto matrix = harness.randomFloats(rows * columns), x = harness.randomFloats(columns);
  bench::Buffer<float> y(rows);
  harness.repeat(
      [&] { matvec<<<bench::blocksFor(rows, 256), 256>>>(y, matrix, x, rows, columns); });
  y.download();
  harness.sample(rows, [&](size_t row) {
    CHECK_NEAR(y.host[row], bench::productAt(matrix, x, columns, 1, row, 0), 2e-3);
  });
}
