// Threads that spin for ever. Each mended twin spins too, until something slow lets it go on.
// RUN: %warpcc --check -arch=sm_90 %s -o %t
// RUN: %python %S/Inputs/score.py %s %t
// RUN: not %t flagSetAfterBarrier 2>&1 | FileCheck %s

#include "Inputs/cases.h"

#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>

#include <signal.h>
#include <sys/time.h>
#include <thread>
#include <unistd.h>

/// Far longer than a proof takes.
constexpr int delayMicroseconds = 50000;

/// Polls, but changes no memory.
__device__ void dawdle() {
  const long long start = clock64();
  while (clock64() - start < 1000LL * delayMicroseconds) {
  }
}

KERNEL_CASE(lockNotReleased, 3, 64) {
  while (atomicCAS(data, 0, 1) != 0) { // lockNotReleased: deadlock
  }
  if (!mended && threadIdx.x == 7)
    return;
  atomicExch(data, 0);
}

KERNEL_CASE(lockTakenInBranch, 2, 32) {
  for (bool done = false; !done;)
    if (atomicExch(data, 1) == 0) { // lockTakenInBranch: deadlock
      __threadfence();
      ++data[1];
      __threadfence();
      atomicExch(data, !mended);
      done = true;
    }
}

// CHECK: deadlock: a loop waits for memory to change, and no thread is left that could change it
// CHECK-NEXT: In kernel {{.*}}, block (0,0,0), thread (0,0,0):
// CHECK-NEXT: spins.cu:[[@LINE+8]] in
// CHECK: Others wait for it, as in kernel {{.*}}, block (0,0,0), thread (1,0,0):
// CHECK-NEXT: spins.cu:[[@LINE+11]] in
KERNEL_CASE(flagSetAfterBarrier, 5000, 64) {
  __shared__ volatile int flag;
  flag = 0;
  __syncthreads();
  if (threadIdx.x == 0)
    while (!flag) { // flagSetAfterBarrier: deadlock
    }
  if (mended && threadIdx.x == 63)
    flag = 1;

  __syncthreads();
  flag = 1;
}

KERNEL_CASE(backsOff, 2, 1) {
  if (blockIdx.x == 1) {
    dawdle();
    atomicExch(data + !mended, 1);
    return;
  }
  int turns = 0;
  for (unsigned pause = 8; atomicAdd(data, 0) == 0; ++turns) { // backsOff: deadlock
    __nanosleep(pause);
    if (pause < 256)
      pause *= 2;
  }
  data[2] = turns;
}

KERNEL_CASE(givesUp, 1, 1) {
  const long long start = clock64();
  while (*(volatile int *)data == 0) // givesUp: deadlock
    if (mended && clock64() - start > 1000LL * delayMicroseconds)
      break;
}

KERNEL_CASE(countsItsTries, 1, 1) {
  for (unsigned tries = 1; tries != 0; tries = mended ? (tries * 5 + 3) % 65536 : 1)
    if (*(volatile int *)data) // countsItsTries: deadlock
      break;
}

KERNEL_CASE(pollChangesMemory, 1, 1) {
  while (atomicAdd(data, mended) < 100000) { // pollChangesMemory: deadlock
  }
}

KERNEL_CASE(barrierCountsTooMany, 300, 32) {
  if (threadIdx.x == 0) {
    atomicAdd(data, 1);
    while (*(volatile int *)data < gridDim.x + !mended) { // barrierCountsTooMany: deadlock
    }
  }
  __syncthreads();
}

KERNEL_CASE(plainFlag, 1, 64) {
  if (threadIdx.x == 63)
    atomicExch(data, 1);
  while ((mended ? atomicAdd(data, 0) : data[1]) == 0) { // plainFlag: deadlock
  }
}

KERNEL_CASE(searchStandsStill, 1, 1) {
  int low = 0, high = 8;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (data[middle] < 1) // searchStandsStill: deadlock
      low = middle + mended;
    else
      high = middle;
  }
  data[0] = low;
}

KERNEL_CASE(arrivalMissing, 1, 64) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0)
    init(&barrier, mended ? 64 : 65);
  __syncthreads();
  barrier.arrive_and_wait(); // arrivalMissing: deadlock
}

template <bool mended> __global__ void leaveEarly() {
  if (mended || blockIdx.x == 0)
    cooperative_groups::this_grid().sync(); // blockSkipsGridSync: deadlock
}

CASE(blockSkipsGridSync) {
  cudaLaunchCooperativeKernel((void *)leaveEarly<mended>, 2, 32, nullptr);
}

template <int user> __global__ void await(int *flag) {
  cuda::atomic_ref<int, cuda::thread_scope_system> watched(*flag);
  if constexpr (user == 0)
    watched.wait(0); // setByLaterKernel: deadlock
  else if constexpr (user == 1)
    watched.wait(0); // setByHost: deadlock
  else if constexpr (user == 2)
    watched.wait(0); // setByOtherThread: deadlock
  else
    watched.wait(0); // setBySignalHandler: deadlock
}

__global__ void raiseSlowly(int *flag) {
  dawdle();
  atomicExch(flag, 1);
}

CASE(setByLaterKernel) {
  Zeros flag(1);
  Stream first(cudaStreamNonBlocking), second(cudaStreamNonBlocking);
  await<0><<<1, 1, 0, first>>>(flag);
  raiseSlowly<<<1, 1, 0, mended ? second : first>>>(flag);
}

int *hostFlag;

void raiseHostFlag(int = 0) { __atomic_store_n(hostFlag, 1, __ATOMIC_RELEASE); }

template <int user, class Host> void awaitHost(Host host) {
  cudaMallocHost(&hostFlag, sizeof(int));
  *hostFlag = 0;
  await<user><<<1, 1>>>(hostFlag);
  host();
  cudaDeviceSynchronize();
  cudaFreeHost(hostFlag);
}

CASE(setByHost) {
  awaitHost<1>([] {
    if (!mended)
      cudaDeviceSynchronize();
    usleep(delayMicroseconds);
    raiseHostFlag();
  });
}

CASE(setByOtherThread) {
  awaitHost<2>([] {
    std::thread other([] {
      usleep(delayMicroseconds);
      if (mended)
        raiseHostFlag();
    });
    cudaDeviceSynchronize();
    other.join();
  });
}

CASE(setBySignalHandler) {
  awaitHost<3>([] {
    if (!mended)
      return;
    signal(SIGALRM, raiseHostFlag);
    const itimerval once{{}, {0, delayMicroseconds}};
    setitimer(ITIMER_REAL, &once, nullptr);
  });
}
