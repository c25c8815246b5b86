// Under --emulate, a variant checks each access against the range that its guard computed. The guard
// assumes that a signed counter does not overflow, so this loop leaves that range.
//
// RUN: %warpcc --emulate %s -o %t
// RUN: env WARPCC_VARIANTS=0 %t
// RUN: not %t 2>&1 | FileCheck %s
// CHECK: accumulate{{.*}}Assertion `the access lies in the range that warpcc's guard computed` failed
#include <climits>

__global__ void accumulate(int *sums, const int *values, int first, int last) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (int index = first; index != last; ++index)
    sums[thread] += values[index >> 30];
}

int main() {
  int *sums, *values;
  cudaMalloc(&sums, 64 * sizeof(int));
  cudaMalloc(&values, 64 * sizeof(int));
  accumulate<<<2, 32>>>(sums, values + 32, INT_MAX - 1, INT_MIN + 2);
  return cudaDeviceSynchronize() != cudaSuccess;
}
