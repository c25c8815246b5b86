// Races among a grid's threads, and mistakes with barriers and warp masks.
// RUN: %warpcc --check -arch=sm_90 %s -o %t
// RUN: %python %S/Inputs/score.py %s %t

#include "Inputs/cases.h"

#include <assert.h>

constexpr unsigned wholeWarp = 0xffffffff;

KERNEL_CASE(readTooEarly, 1, 64) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 0;
  __syncthreads();
  tile[threadIdx.x] = threadIdx.x; // readTooEarly: race
  if (mended)
    __syncthreads();
  data[threadIdx.x] = tile[63 - threadIdx.x]; // readTooEarly: race
}

KERNEL_CASE(tileReusedTooEarly, 1, 64) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < 2; ++round) {
    tile[threadIdx.x] = data[64 * round + threadIdx.x]; // tileReusedTooEarly: race
    __syncthreads();
    for (int i = 0; i < 64; ++i)
      sum += tile[i]; // tileReusedTooEarly: race
    if (mended)
      __syncthreads();
  }
  data[512 + threadIdx.x] = sum;
}

KERNEL_CASE(scanInPlace, 1, 64) {
  for (unsigned step = 1; step < 64; step *= 2) {
    int left = threadIdx.x >= step ? data[threadIdx.x - step] : 0; // scanInPlace: race
    if (mended)
      __syncthreads();
    data[threadIdx.x] += left; // scanInPlace: race
    __syncthreads();
  }
}

KERNEL_CASE(warpInStep, 1, 32) {
  for (unsigned step = 16; step > 0; step /= 2) {
    if (threadIdx.x < step)
      data[threadIdx.x] += data[threadIdx.x + step]; // warpInStep: race
    if (mended)
      __syncwarp();
  }
}

KERNEL_CASE(halfWarpsApart, 1, 32) {
  data[threadIdx.x] = 1; // halfWarpsApart: race
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  data[32 + threadIdx.x] = data[threadIdx.x ^ (mended ? 8 : 16)]; // halfWarpsApart: race
}

KERNEL_CASE(syncwarpAcrossWarps, 1, 64) {
  data[threadIdx.x] = 1; // syncwarpAcrossWarps: race
  mended ? __syncthreads() : __syncwarp();
  data[64 + threadIdx.x] = data[threadIdx.x ^ 32]; // syncwarpAcrossWarps: race
}

KERNEL_CASE(plainCounter, 4, 32) {
  if (mended)
    atomicAdd(data, 1);
  else
    data[0] += 1; // plainCounter: race
}

KERNEL_CASE(oneThreadPerBlock, 2, 32) {
  if (threadIdx.x == 0)
    data[mended ? blockIdx.x : 0] = blockIdx.x; // oneThreadPerBlock: race
}

KERNEL_CASE(neighbouringBytes, 1, 64) {
  ((char *)data)[mended ? threadIdx.x : threadIdx.x / 2] = 1; // neighbouringBytes: race
}

KERNEL_CASE(syncthreadsAcrossBlocks, 2, 32) {
  int i = blockIdx.x * 32 + threadIdx.x;
  data[i] = i; // syncthreadsAcrossBlocks: race
  __syncthreads();
  data[64 + i] = data[i ^ (mended ? 1 : 32)]; // syncthreadsAcrossBlocks: race
}

KERNEL_CASE(resetAmongAtomics, 1, 64) {
  if (threadIdx.x == 0)
    data[0] = 0; // resetAmongAtomics: race
  if (mended)
    __syncthreads();
  atomicAdd(data, 1); // resetAmongAtomics: race
}

KERNEL_CASE(totalReadTooEarly, 1, 64) {
  atomicAdd(data, 1); // totalReadTooEarly: race
  if (mended)
    __syncthreads();
  if (threadIdx.x == 63)
    data[1] = data[0]; // totalReadTooEarly: race
}

KERNEL_CASE(blockAtomicAcrossBlocks, mended ? 1 : 2, 32) {
  atomicAdd_block(data, 1); // blockAtomicAcrossBlocks: race
}

__device__ void awaitFlag(int *flag) {
  while (atomicAdd(flag, 0) == 0) {
  }
  __threadfence();
}

KERNEL_CASE(flagWithoutFence, 2, 1) {
  if (blockIdx.x == 0) {
    data[1] = 42; // flagWithoutFence: race
    if (mended)
      __threadfence();
    atomicExch(data, 1);
  } else {
    awaitFlag(data);
    data[2] = data[1]; // flagWithoutFence: race
  }
}

KERNEL_CASE(fenceTooNarrow, 2, 1) {
  if (blockIdx.x == 1) {
    data[1] = 42; // fenceTooNarrow: race
    mended ? __threadfence() : __threadfence_block();
    atomicExch(data, 1);
  } else {
    awaitFlag(data);
    data[2] = data[1]; // fenceTooNarrow: race
  }
}

KERNEL_CASE(writtenAfterFence, 2, 1) {
  if (blockIdx.x == 0) {
    __threadfence();
    data[1] = 42; // writtenAfterFence: race
    if (mended)
      __threadfence();
    atomicExch(data, 1);
  } else {
    awaitFlag(data);
    data[2] = data[1]; // writtenAfterFence: race
  }
}

KERNEL_CASE(relaxedFlag, 2, 1) {
  if (blockIdx.x == 0) {
    data[1] = 42; // relaxedFlag: race
    if (mended)
      asm volatile("st.release.gpu.b32 [%0], 1;" ::"l"(data) : "memory");
    else
      asm volatile("st.relaxed.gpu.b32 [%0], 1;" ::"l"(data) : "memory");
  } else {
    awaitFlag(data);
    data[2] = data[1]; // relaxedFlag: race
  }
}

KERNEL_CASE(lockPerBlock, 4, 8) {
  int *lock = data + 1 + (mended ? 0 : blockIdx.x);
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  data[0] += 1; // lockPerBlock: race
  __threadfence();
  atomicExch(lock, 0);
}

KERNEL_CASE(lastBlockSums, 4, 64) {
  __shared__ bool isLast;
  data[64 + blockIdx.x * 64 + threadIdx.x] = 1; // lastBlockSums: race
  if (mended)
    __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    isLast = atomicAdd(data, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast)
    data[512 + threadIdx.x] = data[64 + threadIdx.x]; // lastBlockSums: race
  if (isLast && threadIdx.x == 0)
    data[0] = 0;
}

KERNEL_CASE(arrivedTooEarly, 1, 64) {
  if (threadIdx.x >= 32) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    data[threadIdx.x] = data[threadIdx.x - 32]; // arrivedTooEarly: race
    return;
  }
  if (!mended)
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  data[threadIdx.x] = 1; // arrivedTooEarly: race
  if (mended)
    asm volatile("bar.arrive 1, 64;" ::: "memory");
}

KERNEL_CASE(guessBeforeSwap, 2, 32) {
  int old = data[0], guess; // guessBeforeSwap: race
  if (!mended) {
    data[0] = old * 3 + 1; // guessBeforeSwap: race
    return;
  }
  do
    old = atomicCAS(data, guess = old, old * 3 + 1);
  while (old != guess);
}

KERNEL_CASE(barrierInBranch, 1, 64) {
  if (mended || threadIdx.x < 32)
    __syncthreads(); // barrierInBranch: barrier
  data[threadIdx.x] = 1;
}

KERNEL_CASE(barrierInEachBranch, 1, 64) {
  if (threadIdx.x >= 48)
    return; // Threads that have exited are not waited for.
  if (mended || threadIdx.x < 32) {
    data[threadIdx.x] = 1;
    __syncthreads(); // barrierInEachBranch: barrier
  } else {
    __syncthreads(); // barrierInEachBranch: barrier
    data[threadIdx.x] = 2;
  }
}

KERNEL_CASE(barrierInUnevenLoop, 1, 64) {
  for (int i = threadIdx.x; i < (mended ? 128 : 96); i += 64) {
    data[i] = i;
    __syncthreads(); // barrierInUnevenLoop: barrier
  }
  data[512 + threadIdx.x] = 1;
}

KERNEL_CASE(callerNotInMask, 1, 32) {
  unsigned mask = mended ? wholeWarp : 0xffff;
  data[threadIdx.x] = __ballot_sync(mask, threadIdx.x % 2); // callerNotInMask: warp-mask
}

KERNEL_CASE(sourceLaneExited, 1, 32) {
  if (!mended && threadIdx.x >= 10)
    return;
  int sum = threadIdx.x < 10;
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_down_sync(wholeWarp, sum, step); // sourceLaneExited: warp-mask
  data[threadIdx.x] = sum;
}

KERNEL_CASE(maskTooWide, 1, 32) {
  if (threadIdx.x < 16)
    data[threadIdx.x] = __any_sync(mended ? 0xffff : wholeWarp, 1); // maskTooWide: deadlock
  __syncthreads();
}

KERNEL_CASE(differentBarrierNumbers, 1, 64) {
  int number = mended ? 1 : 1 + threadIdx.x / 32;
  asm volatile("bar.sync %0, 64;" ::"r"(number)); // differentBarrierNumbers: deadlock
}

KERNEL_CASE(failedAssertion, 1, 1) {
  assert(data[0] == !mended); // failedAssertion: fault
}
