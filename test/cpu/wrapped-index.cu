// Shared and constant addresses have 32 bits on a GPU, so an unsigned index may wrap below zero.
// RUN: %warpcc --cpu -I%root/test/programs %s -o %t
// RUN: %t
// RUN: env WARPCC_CPU_ENGINE=reference %t
// RUN: %warpcc --emulate -I%root/test/programs %s -o %t
// RUN: %t
#include "device/expect.h"

__constant__ int squares[4] = {0, 1, 4, 9};

__global__ void lookBack(unsigned distance) {
  __shared__ int tile[2][65];
  tile[1][threadIdx.x + 1] = threadIdx.x + 1;
  if (threadIdx.x == 0)
    tile[1][0] = 0;
  __syncthreads();
  const int *row = &tile[1][1];
  EXPECT(row[threadIdx.x - distance] == threadIdx.x);
  EXPECT((row + 64)[~threadIdx.x] == 64 - threadIdx.x);
  EXPECT((squares + 3)[-distance] == 4);
}

int main() {
  lookBack<<<2, 64>>>(1);
  checkExpectations();
}
