// Softmax with a warp per row.
#include "../harness.h"
#include "warp.h"

__global__ void softmax(float *out, const float *in, int rows, int columns) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows)
    return;
  in += size_t(row) * columns;
  out += size_t(row) * columns;
  float largest = -INFINITY, total = 0;
  for (int i = lane; i < columns; i += 32)
    largest = fmaxf(largest, in[i]);
  largest = warpReduce(largest, [](float a, float b) { return fmaxf(a, b); });
  for (int i = lane; i < columns; i += 32)
    total += expf(in[i] - largest);
  total = warpSum(total);
  for (int i = lane; i < columns; i += 32)
    out[i] = expf(in[i] - largest) / total;
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int rows = harness.size(16'384, 9), columns = harness.size(1000, 75);
  auto in = harness.randomFloats(rows * columns, -4, 4);
  bench::Buffer<float> out(rows * columns);
  harness.repeat([&] { softmax<<<bench::blocksFor(rows, 4), 128>>>(out, in, rows, columns); });
  out.download();
  auto checkRow = [&](size_t row) {
    double total = 0;
    for (size_t i = row * columns; i < (row + 1) * columns; ++i)
      total += exp(double(in.host[i]));
    for (size_t i = row * columns; i < (row + 1) * columns; ++i)
      CHECK_NEAR(out.host[i] * total / exp(double(in.host[i])), 1, 1e-5);
  };
  harness.sample(rows, checkRow, 400);
}
