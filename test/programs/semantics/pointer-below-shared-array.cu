// flags: -O3 -arch=sm_90
// targets: gpu emulate
// Pointers just below a shared array, and sentinel pointers, compare and subtract as they do in C.
#include "check.h"

constexpr int tileSize = 32;

__global__ void walkBackwards(int *results, const int *global, int stride, bool useTile) {
  __shared__ int tile[tileSize];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  int sum = 0;
  for (const int *item = tile + tileSize - 1; item >= tile; item -= stride)
    sum += *item;
  const int *oneBased = useTile ? tile - 1000 : global;
  const int *sentinel = reinterpret_cast<const int *>(-1), *found = sentinel;
  for (int index = 0; index < stride && index < tileSize; ++index)
    if (tile[index] == tileSize)
      found = tile + index;
  results[0] = sum;
  results[1] = oneBased[1005];
  results[2] = found == sentinel;
}

int main() {
  int *results;
  CHECK_CUDA(cudaMallocManaged(&results, 3 * sizeof(int)));
  walkBackwards<<<1, tileSize>>>(results, nullptr, 10, true);
  CHECK_LAUNCH();
  CHECK_EQ(results[0], 31 + 21 + 11 + 1);
  CHECK_EQ(results[1], 5);
  CHECK_EQ(results[2], 1);
}
