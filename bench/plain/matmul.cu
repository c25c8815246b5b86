// The textbook matrix product, which sums straight into the output.
#include "../harness.h"

__global__ void matmul(float *c, const float *a, const float *b, int rows, int inner, int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= columns)
    return;
  c[row * columns + column] = 0;
  for (int k = 0; k < inner; ++k)
    c[row * columns + column] += a[row * inner + k] * b[k * columns + column];
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int rows = harness.size(1200, 37), inner = harness.size(900, 29),
      columns = harness.size(1500, 45);
  auto a = harness.randomFloats(rows * inner), b = harness.randomFloats(inner * columns);
  bench::Buffer<float> c(rows * columns);
  dim3 block(16, 16), grid(bench::blocksFor(columns, 16), bench::blocksFor(rows, 16));
  harness.repeat([&] { matmul<<<grid, block>>>(c, a, b, rows, inner, columns); });
  c.download();
  harness.sample(c.host.size(), [&](size_t i) {
    CHECK_NEAR(c.host[i], bench::productAt(a, b, inner, columns, i / columns, i % columns), 1e-3);
  });
}
