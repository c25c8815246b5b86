// flags: -arch=sm_90
// CUB's single-pass scan, in which each block waits for those before it, and its block-wide sort.
#include "expect.h"

#include <cub/block/block_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

__global__ void sortBlock() {
  using Sort = cub::BlockRadixSort<unsigned, 64, 2>;
  __shared__ Sort::TempStorage storage;
  unsigned keys[2] = {threadIdx.x * 74 % 128, (threadIdx.x * 74 + 37) % 128};
  Sort(storage).Sort(keys, 0, 8);
  EXPECT(keys[0] == threadIdx.x * 2 && keys[1] == threadIdx.x * 2 + 1);
}

int main() {
  constexpr int count = 100000;
  auto *values = managed<long long>(count);
  for (int i = 0; i < count; ++i)
    values[i] = i;
  size_t bytes = 0;
  CHECK_CUDA(cub::DeviceScan::InclusiveSum(nullptr, bytes, values, values, count));
  CHECK_CUDA(cub::DeviceScan::InclusiveSum(managed<char>(bytes), bytes, values, values, count));
  sortBlock<<<2, 64>>>();
  checkExpectations();
  for (long long i = 0; i < count; ++i)
    CHECK_EQ(values[i], i * (i + 1) / 2);
}
