// Barriers, the memory that a block shares, and what blocks may expect of each other.
#include "expect.h"

#include <utility>

__global__ void sumByHalving(const int *values, int *total) {
  extern __shared__ int partial[];
  partial[threadIdx.x] = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    atomicAdd(total, partial[0]);
}

__global__ void indices(int *visits) {
  unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  ++visits[block * blockDim.x * blockDim.y * blockDim.z + thread];
}

__global__ void barrierReductions() {
  EXPECT(__syncthreads_count(threadIdx.x % 3 == 0) == 24);
  EXPECT(__syncthreads_or(threadIdx.x == 69) && !__syncthreads_or(threadIdx.x == 70));
  EXPECT(__syncthreads_and(threadIdx.x < 70) && !__syncthreads_and(threadIdx.x != 33));
}

__global__ void exitBeforeBarrier() {
  __shared__ unsigned slots[40];
  if (threadIdx.x >= 40)
    return;
  slots[threadIdx.x] = threadIdx.x;
  __syncthreads();
  EXPECT(slots[39 - threadIdx.x] == 39 - threadIdx.x);
}

__global__ void producerAndConsumer() {
  __shared__ unsigned mailbox[32];
  for (unsigned round = 0; round < 5; ++round) {
    if (threadIdx.x < 32) {
      mailbox[threadIdx.x] = round + threadIdx.x;
      asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
    } else if (threadIdx.x < 64) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      EXPECT(mailbox[63 - threadIdx.x] == round + 63 - threadIdx.x);
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
}

__noinline__ __device__ int *scratch() {
  __shared__ int words[64];
  return words;
}

template <int Count> __global__ void sharedVariablesDoNotOverlap() {
  __shared__ char flag;
  __shared__ alignas(64) double own[Count];
  extern __shared__ int dynamic[];
  if (threadIdx.x == 0)
    flag = 1;
  own[Count - 1 - threadIdx.x] = 2;
  scratch()[threadIdx.x] = 3;
  dynamic[threadIdx.x] = 4;
  __syncthreads();
  unsigned other = 63 - threadIdx.x;
  EXPECT(flag == 1 && own[Count - 1 - other] == 2 && scratch()[other] == 3 && dynamic[other] == 4);
  EXPECT(size_t(own) % 64 == 0 && size_t(dynamic) % 16 == 0);
}

__constant__ int table[4] = {10, 20, 30, 40};
__device__ int counters[3] = {1, 2, 3};
__device__ int *pointerToCounter = &counters[1];

__noinline__ __device__ int spaceOf(const void *pointer) {
  return __isShared(pointer)     ? 3
         : __isConstant(pointer) ? 4
         : __isLocal(pointer)    ? 5
                                 : __isGlobal(pointer);
}

__global__ void variables(int index) {
  __shared__ int shared[2];
  int local[4] = {5, 6, 7, 8};
  EXPECT(table[index] == 33 && table[0] == 10 && *pointerToCounter == 2 && local[index] == 7);
  EXPECT(spaceOf(shared) == 3 && spaceOf(table) == 4 && spaceOf(local) == 5 &&
         spaceOf(counters) == 1);
  auto offset = unsigned(__cvta_generic_to_shared(shared));
  EXPECT(__cvta_shared_to_generic(offset + 4) == &shared[1]);
  counters[index] += 4;
}

__device__ volatile unsigned arrived;

/// A barrier of the whole grid, which counts on all blocks being resident.
__global__ void waitForAllBlocks(int *values) {
  if (threadIdx.x == 0) {
    values[blockIdx.x] = blockIdx.x + 1;
    __threadfence();
    atomicAdd(const_cast<unsigned *>(&arrived), 1);
    while (arrived < gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
  unsigned other = gridDim.x - 1 - blockIdx.x;
  EXPECT(__ldcg(&values[other]) == other + 1);
}

struct Tally {
  int sum, least, most, bits, swapped;
  unsigned up, down;
  unsigned long long wide;
  float single;
  double precise;
};

__device__ void count(Tally &tally, int value) {
  atomicAdd(&tally.sum, value);
  atomicSub(&tally.sum, 1);
  atomicMin(&tally.least, -value);
  atomicMax(&tally.most, value);
  atomicXor(&tally.bits, 1 << value % 3);
  atomicInc(&tally.up, 9);
  atomicDec(&tally.down, 9);
  atomicAdd(&tally.wide, 1ULL << 32);
  atomicAdd(&tally.single, 0.5f);
  atomicAdd(&tally.precise, 0.25);
  for (int seen = tally.swapped, old; (old = atomicCAS(&tally.swapped, seen, seen + 2)) != seen;)
    seen = old;
}

__host__ __device__ bool isTallyOf(const Tally &tally, int blocks) {
  int threads = 100 * blocks;
  return tally.sum == 4850 * blocks && tally.least == -99 && tally.most == 99 &&
         tally.bits == blocks % 2 * 6 && tally.up == 0 && tally.down == 0 &&
         tally.wide >> 32 == threads && tally.single * 2 == threads &&
         tally.precise * 4 == threads && tally.swapped == 2 * threads;
}

__global__ void atomics(Tally *global) {
  __shared__ Tally shared;
  if (threadIdx.x == 0)
    shared = {};
  __syncthreads();
  count(shared, threadIdx.x);
  count(*global, threadIdx.x);
  __syncthreads();
  EXPECT(isTallyOf(shared, 1));
}

int main() {
  int *values = managed<int>(4096), *total = managed<int>();
  indices<<<dim3(2, 3, 2), dim3(5, 4, 3)>>>(values);
  CHECK_LAUNCH();
  for (int i = 0; i < 4096; ++i)
    CHECK_EQ(std::exchange(values[i], i), i < 720);
  sumByHalving<<<16, 256, 256 * sizeof(int)>>>(values, total);
  CHECK_LAUNCH();
  CHECK_EQ(*total, 4096 * 4095 / 2);

  barrierReductions<<<2, 70>>>();
  exitBeforeBarrier<<<2, 128>>>();
  producerAndConsumer<<<2, 96>>>();
  sharedVariablesDoNotOverlap<64><<<3, 64, 256>>>();
  sharedVariablesDoNotOverlap<5000><<<3, 64, 256>>>();
  waitForAllBlocks<<<20, 64>>>(values);

  int value = 33;
  CHECK_CUDA(cudaMemcpyToSymbol(table, &value, sizeof value, 2 * sizeof(int)));
  variables<<<1, 1>>>(2);
  CHECK_CUDA(cudaMemcpyFromSymbol(&value, counters, sizeof value, 2 * sizeof(int)));
  CHECK_EQ(value, 7);

  Tally *tally = managed<Tally>();
  atomics<<<41, 100>>>(tally);
  checkExpectations();
  CHECK(isTallyOf(*tally, 41));
}
