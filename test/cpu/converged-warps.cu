// PTX leaves these undefined, and a GPU may fault on them, but programs count on what it does while
// a warp is converged.
// RUN: %warpcc --cpu -arch=sm_80 -I%root/test/programs %s -o %t
// RUN: %t
// RUN: env WARPCC_CPU_ENGINE=reference %t
#include "device/expect.h"

__global__ void voteOutsideMask() {
  unsigned lane = threadIdx.x % 32;
  EXPECT(__popc(__ballot_sync((1U << lane) - 1, lane % 2)) == lane / 2);
  EXPECT(__ballot_sync(0xff, lane % 2) == 0xaa);
  EXPECT(__reduce_add_sync(0xff, lane) == 28);
}

__global__ void shuffleOutsideMask() {
  int lane = threadIdx.x % 32;
  EXPECT(__shfl_up_sync(0xffff, lane + 1, 16) == lane % 16 + 1);
  EXPECT(__shfl_down_sync(0xffff, lane + 0.5, 16) == lane % 16 + 16.5);
  EXPECT(__shfl_xor_sync(0xffU << (lane & 24), lane, 8) == (lane ^ 8));
}

/// The lanes of the mask are in another shuffle first, and then gone.
__global__ void shuffleAfterDivergence() {
  int lane = threadIdx.x % 32, value = lane;
  if (lane < 16)
    value = __shfl_xor_sync(0xffff, value, 1);
  EXPECT(__shfl_sync(0xffff, value, 2) == 3);
  if (lane < 16)
    return;
  EXPECT(__shfl_sync(0xffff, value, 20) == 20);
}

__global__ void publishForWarp(int *node) {
  node[threadIdx.x] = 1;
  __threadfence();
  if (threadIdx.x == 1)
    atomicExch(&node[30], 2);
}

int main() {
  int *node = managed<int>(32);
  voteOutsideMask<<<2, 64>>>();
  shuffleOutsideMask<<<2, 64>>>();
  shuffleAfterDivergence<<<2, 64>>>();
  publishForWarp<<<1, 32>>>(node);
  checkExpectations();
  CHECK_EQ(node[30], 2);
}
