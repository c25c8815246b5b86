// What --check costs. Compare a --check build with a --cpu one under WARPCC_CPU_ENGINE=reference.
// It prints the CPU time of some kernels and of a copy, and the peak memory. The argument is the number of
// elements, in millions.
#include <algorithm>
#include <limits>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

constexpr int blockSize = 256, tile = 16, side = 256;

__global__ void axpy(float *y, const float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += 2 * x[i];
}

__global__ void reduce(float *sums, const float *x) {
  __shared__ float partial[blockSize];
  partial[threadIdx.x] = x[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned step = blockSize / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step)
      partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = partial[0];
}

__global__ void shuffleSum(float *total, const float *x) {
  float sum = x[blockIdx.x * blockDim.x + threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, step);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, sum);
}

__global__ void square(float *product, const float *a) {
  int row = blockIdx.y * tile + threadIdx.y, column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < side; ++k)
    sum += a[row * side + k] * a[k * side + column];
  product[row * side + column] = sum;
}

__global__ void squareInTiles(float *product, const float *a) {
  __shared__ float left[tile][tile], right[tile][tile];
  int row = blockIdx.y * tile + threadIdx.y, column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < side; start += tile) {
    left[threadIdx.y][threadIdx.x] = a[row * side + start + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = a[(start + threadIdx.y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k)
      sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  product[row * side + column] = sum;
}

__global__ void timesFirstRow(float *y, const float *a) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < side; ++k)
    y[row] += a[row * side + k] * a[k];
}

__global__ void stencil(float *y, const float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x > 0 && blockIdx.x + 1 < gridDim.x)
    y[i] = x[i - side] + x[i - 1] - 4 * x[i] + x[i + 1] + x[i + side];
}

__global__ void histogram(float *bins, const float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[int(x[i]) + i % 251], 1);
}

int main(int argc, char **argv) {
  const int count = (argc > 1 ? int(strtol(argv[1], nullptr, 10)) : 1) << 20;
  float *x, *y;
  for (float **array : {&x, &y}) {
    cudaMalloc(array, count * sizeof(float));
    cudaMemset(*array, 0, count * sizeof(float));
  }
  auto measure = [&](const char *name, auto work) {
    // The first run pays for touching memory.
    clock_t least = std::numeric_limits<clock_t>::max();
    for (int run = 0; run < 4; ++run) {
      clock_t start = clock();
      work();
      cudaDeviceSynchronize();
      least = std::min(least, clock() - start);
    }
    printf("%-12s %8.1f ms\n", name, 1e3 * double(least) / CLOCKS_PER_SEC);
  };
  auto launch = [&](auto *kernel, dim3 grid, dim3 block) {
    return [=] { kernel<<<grid, block>>>(y, x); };
  };
  const dim3 tiles(side / tile, side / tile);
  measure("axpy", launch(axpy, count / blockSize, blockSize));
  measure("stencil", launch(stencil, count / blockSize, blockSize));
  measure("reduce", launch(reduce, count / blockSize, blockSize));
  measure("shuffle sum", launch(shuffleSum, count / blockSize, blockSize));
  measure("histogram", launch(histogram, count / blockSize, blockSize));
  measure("matvec", launch(timesFirstRow, count / side / blockSize, blockSize));
  measure("matmul", launch(square, tiles, {tile, tile}));
  measure("tiled matmul", launch(squareInTiles, tiles, {tile, tile}));
  measure("copy", [&] { cudaMemcpy(y, x, count * sizeof(float), cudaMemcpyDeviceToDevice); });
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%-12s %8ld MiB\n", "memory", usage.ru_maxrss / 1024);
  cudaFree(x);
  cudaFree(y);
}
