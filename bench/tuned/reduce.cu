// Sums an array with vector loads, warp shuffles and one atomic per block.
#include "../harness.h"
#include "warp.h"

__global__ void sum(int *total, const int4 *values, int count) {
  __shared__ int warpTotals[32];
  int own = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    int4 four = values[i];
    own += four.x + four.y + four.z + four.w;
  }
  own = warpSum(own);
  if (threadIdx.x % 32 == 0)
    warpTotals[threadIdx.x / 32] = own;
  __syncthreads();
  if (threadIdx.x >= 32)
    return;
  own = warpSum(threadIdx.x < blockDim.x / 32 ? warpTotals[threadIdx.x] : 0);
  if (threadIdx.x == 0)
    atomicAdd(total, own);
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int count = harness.size(7'500'001, 3001), expected = 0;
  auto next = [&] {
    int value = int(harness.randomBits() % 64);
    expected += value;
    return value;
  };
  bench::Buffer<int4> values(count, [&](size_t) { return int4{next(), next(), next(), next()}; });
  bench::Buffer<int> total(1);
  harness.repeat([&] {
    total.clear();
    sum<<<harness.size(1056, 3), 256>>>(total, values, count);
  });
  total.download();
  CHECK_EQ(total.host[0], expected);
}
