// Transposes through a padded shared tile, so that both reads and writes coalesce.
#include "../harness.h"

constexpr int tile = 32, pass = 8;

__global__ void transpose(float *out, const float *in, int rows, int columns) {
  __shared__ float held[tile][tile + 1];
  int left = blockIdx.x * tile, top = blockIdx.y * tile, x = threadIdx.x;
  for (int y = threadIdx.y; y < tile; y += pass)
    if (top + y < rows && left + x < columns)
      held[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < tile; y += pass)
    if (left + y < columns && top + x < rows)
      out[(left + y) * rows + top + x] = held[x][y];
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int rows = harness.size(4000, 45), columns = harness.size(4096, 70);
  auto in = harness.randomFloats(rows * columns);
  bench::Buffer<float> out(rows * columns);
  dim3 grid(bench::blocksFor(columns, tile), bench::blocksFor(rows, tile));
  harness.repeat([&] { transpose<<<grid, dim3(tile, pass)>>>(out, in, rows, columns); });
  out.download();
  harness.sample(rows * columns, [&](size_t i) {
    CHECK_EQ(out.host[i % columns * rows + i / columns], in.host[i]);
  });
}
