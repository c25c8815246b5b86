// A matrix product through shared tiles, with a 4 by 4 patch of results in each thread's registers.
#include "../harness.h"

constexpr int patch = 4, threads = 16, tile = patch * threads, depth = 16;

__global__ void tiledMatmul(float *__restrict__ c, const float *__restrict__ a,
                            const float *__restrict__ b, int rows, int inner, int columns) {
  __shared__ float aTile[depth][tile + 1], bTile[depth][tile];
  int tx = threadIdx.x, ty = threadIdx.y;
  int firstRow = blockIdx.y * tile + ty, firstColumn = blockIdx.x * tile + tx;
  float sums[patch][patch] = {};
  for (int start = 0; start < inner; start += depth) {
    for (int p = 0; p < tile; p += threads) {
      int row = firstRow + p, column = firstColumn + p;
      aTile[tx][ty + p] = row < rows && start + tx < inner ? a[row * inner + start + tx] : 0;
      bTile[ty][tx + p] =
          column < columns && start + ty < inner ? b[(start + ty) * columns + column] : 0;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < depth; ++k)
      for (int i = 0; i < patch; ++i)
        for (int j = 0; j < patch; ++j)
          sums[i][j] += aTile[k][ty + i * threads] * bTile[k][tx + j * threads];
    __syncthreads();
  }
  for (int i = 0; i < patch; ++i)
    for (int j = 0; j < patch; ++j)
      if (int row = firstRow + i * threads, column = firstColumn + j * threads;
          row < rows && column < columns)
        c[row * columns + column] = sums[i][j];
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int rows = harness.size(2048, 70), inner = harness.size(1000, 21),
      columns = harness.size(2000, 66);
  auto a = harness.randomFloats(rows * inner), b = harness.randomFloats(inner * columns);
  bench::Buffer<float> c(rows * columns);
  dim3 grid(bench::blocksFor(columns, tile), bench::blocksFor(rows, tile));
  harness.repeat(
      [&] { tiledMatmul<<<grid, dim3(threads, threads)>>>(c, a, b, rows, inner, columns); });
  c.download();
  harness.sample(c.host.size(), [&](size_t i) {
    CHECK_NEAR(c.host[i], bench::productAt(a, b, inner, columns, i / columns, i % columns), 1e-3);
  });
}
