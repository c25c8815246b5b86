// A sparse matrix in compressed rows times a vector, with its pointers passed in a struct.
#include "../harness.h"

struct SparseMatrix {
  int rows;
  const int *starts, *columns;
  const float *values;
};

__global__ void multiply(float *y, SparseMatrix matrix, const float *x) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= matrix.rows)
    return;
  y[row] = 0;
  for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k)
    y[row] += matrix.values[k] * x[matrix.columns[k]];
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int rows = harness.size(500'000, 400), entries = 0;
  bench::Buffer<int> starts(
      rows + 1, [&](size_t row) { return entries += row ? harness.randomBits() % 32 : 0; });
  // Columns lie in a band around the diagonal, as in a mesh with a good ordering.
  bench::Buffer<int> columns(
      entries, [&](size_t k) { return (k * rows / entries + harness.randomBits() % 2000) % rows; });
  auto values = harness.randomFloats(entries), x = harness.randomFloats(rows);
  bench::Buffer<float> y(rows);
  SparseMatrix matrix{rows, starts, columns, values};
  harness.repeat([&] { multiply<<<bench::blocksFor(rows, 128), 128>>>(y, matrix, x); });
  y.download();
  harness.sample(rows, [&](size_t row) {
    double sum = 0;
    for (int k = starts.host[row]; k < starts.host[row + 1]; ++k)
      sum += values.host[k] * x.host[columns.host[k]];
    CHECK_NEAR(y.host[row], sum, 1e-5);
  });
}
