// flags: -arch=sm_80
// What the lanes of a warp do together, in straight and in divergent code.
// on purpose: race:unmarkedLockstep
#include "expect.h"

constexpr unsigned full = ~0U;

__global__ void shuffles() {
  int lane = threadIdx.x % 32;
  EXPECT(__shfl_sync(full, lane, 37) == 5);
  EXPECT(__shfl_sync(full, lane, -1, 8) == (lane | 7));
  EXPECT(__shfl_up_sync(full, lane, 3, 16) == (lane % 16 < 3 ? lane : lane - 3));
  EXPECT(__shfl_down_sync(full, lane, 5) == (lane > 26 ? lane : lane + 5));
  EXPECT(__shfl_xor_sync(full, lane, 8, 8) == (lane & ~8));
  EXPECT(__shfl_xor_sync(full, lane + 0.5, 1) == (lane ^ 1) + 0.5);
  EXPECT(__shfl_sync(full, 1LL << (lane + 20), 31) == 1LL << 51);
}

__global__ void votes() {
  int lane = threadIdx.x % 32, agree = 0;
  EXPECT(__ballot_sync(full, lane % 4 == 1) == 0x22222222);
  EXPECT(__any_sync(full, lane == 9) && !__all_sync(full, lane != 9) && __all_sync(full, 1));
  EXPECT(__uni_sync(full, 0) && !__uni_sync(full, lane > 30));
  EXPECT(__match_any_sync(full, (long long)(lane / 8) << 40) == 0xffU << (lane & 24));
  EXPECT(__match_all_sync(full, 3, &agree) == full && agree);
  EXPECT(__match_all_sync(full, lane, &agree) == 0 && !agree);
  EXPECT(__reduce_add_sync(full, lane) == 496 && __reduce_xor_sync(full, 1U << lane) == full);
  EXPECT(__reduce_min_sync(full, lane - 4) == -4 &&
         __reduce_max_sync(full, unsigned(lane - 4)) == full);
}

__global__ void divergentCollectives() {
  int lane = threadIdx.x % 32;
  if (lane % 2)
    EXPECT(__reduce_add_sync(0xaaaaaaaa, lane) == 256);
  else
    EXPECT(__shfl_down_sync(0x55555555, lane, 2) == min(lane + 2, 30));
  // The two arms meet in one shuffle.
  if (lane < 16)
    EXPECT(__shfl_xor_sync(full, lane, 16) == -lane - 16);
  else
    EXPECT(__shfl_xor_sync(full, -lane, 16) == lane - 16);
  for (int round = 0; round <= lane; ++round)
    EXPECT(__ballot_sync(full << round, 1) == full << round);
  if (lane >= 20)
    return;
  EXPECT(__ballot_sync(full, 1) == 0xfffff);
}

__noinline__ __device__ unsigned activeLanes() { return __activemask(); }

__global__ void activeMasks(unsigned *sink) {
  int lane = threadIdx.x % 32;
  unsigned present = threadIdx.x < 32 ? full : 0xff;
  EXPECT(__activemask() == present);
  if (lane % 2) {
    atomicAdd(sink, 1);
    EXPECT(activeLanes() == (present & 0xaaaaaaaa));
  } else {
    EXPECT(activeLanes() == (present & 0x55555555));
  }
  __syncwarp();
  EXPECT(activeLanes() == present);
}

__global__ void volatileSum() {
  __shared__ volatile int sums[64];
  sums[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x >= 32)
    return;
  for (int step = 32; step > 0; step /= 2)
    if (threadIdx.x < step)
      sums[threadIdx.x] += sums[threadIdx.x + step];
  EXPECT(threadIdx.x != 0 || sums[0] == 2016);
}

__global__ void volatileScan() {
  __shared__ volatile int sums[64];
  int i = 32 + threadIdx.x;
  sums[i - 32] = 0;
  sums[i] = 1;
  sums[i] += sums[i - 1];
  sums[i] += sums[i - 2];
  sums[i] += sums[i - 4];
  sums[i] += sums[i - 8];
  sums[i] += sums[i - 16];
  EXPECT(sums[i] == threadIdx.x + 1);
}

/// Races that only the lanes' moving in step decides.
__global__ void unmarkedLockstep(int lanes) {
  __shared__ float3 tile[32];
  __shared__ int sums[32];
  int lane = threadIdx.x;
  tile[lane] = {0, float(lane), 0};
  sums[lane] = lane;
  __syncthreads();
  tile[lanes - 1 - lane] = tile[lane];
  for (int step = lanes / 2; step > 0; step /= 2)
    sums[lane] += sums[lane ^ step];
  __syncthreads();
  EXPECT(tile[lane].y == 31 - lane && sums[0] == 496);

  __shared__ int square[32][33];
  int rowSum = 0;
  for (int row = 0; row < lanes; ++row)
    square[row][lane] = lane;
  for (int column = 0; column < lanes; ++column)
    rowSum += square[lane][column];
  EXPECT(rowSum == 496);
}

__global__ void lockedIncrement(int *lock, volatile int *counter) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *counter = *counter + 1;
  __threadfence();
  atomicExch(lock, 0);
}

/// Each lane waits for a later one.
__global__ void takeTurns() {
  __shared__ int turn;
  if (threadIdx.x == 0)
    turn = 63;
  __syncthreads();
  while (atomicAdd(&turn, 0) != threadIdx.x)
    __nanosleep(20);
  EXPECT(atomicSub(&turn, 1) == threadIdx.x);
}

int main() {
  shuffles<<<2, 64>>>();
  votes<<<2, 64>>>();
  divergentCollectives<<<2, 64>>>();
  activeMasks<<<1, 40>>>(managed<unsigned>());
  volatileSum<<<2, 64>>>();
  volatileScan<<<2, 32>>>();
  unmarkedLockstep<<<2, 32>>>(32);
  takeTurns<<<1, 64>>>();
  int *counter = managed<int>();
  lockedIncrement<<<4, 64>>>(managed<int>(), counter);
  checkExpectations();
  CHECK_EQ(*counter, 256);
}
