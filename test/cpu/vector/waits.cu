// SIMD groups that wait for other threads stay together where they can, and part where they must.
// RUN: %warpcc --cpu --verify-ir -I%root/test/programs %s -o %t
// RUN: env WARPCC_LOG=launch %t 2>&1 | FileCheck %s --implicit-check-not="one thread at a time"
// RUN: env WARPCC_CPU_ENGINE=reference %t

#include "check.h"

#include <string.h>

constexpr unsigned everyLane = ~0U, threads = 96;

// CHECK: warpcc: launch chain(int volatile*) engine=vector
/// Each block waits for the next, which has yet to start.
__global__ void chain(volatile int *data) {
  while (blockIdx.x + 1 < gridDim.x && data[blockIdx.x + 1] == 0) {
  }
  __syncthreads();
  if (threadIdx.x == 0)
    data[blockIdx.x] = data[blockIdx.x + 1] + 1;
}

// CHECK: warpcc: launch wholeWarps(int*) engine=vector
/// Only the data show that a warp takes this branch as one.
__global__ void wholeWarps(int *data) {
  int own = threadIdx.x;
  if (data[threadIdx.x + threads] == threadIdx.x / 32)
    own = __shfl_xor_sync(everyLane, own, 1);
  data[threadIdx.x] = __shfl_xor_sync(everyLane, own, 2);
}

// CHECK: warpcc: launch lock(int*) engine=vector
// CHECK: warpcc: block (0,0,0) of lock(int*) goes on one thread at a time
__global__ void lock(int *data) {
  while (atomicCAS(data, 0, 1)) {
  }
  *static_cast<volatile int *>(data + 1) = *static_cast<volatile int *>(data + 1) + threadIdx.x;
  __threadfence();
  atomicExch(data, 0);
}

// CHECK: warpcc: launch twoPlaces(int*) engine=vector
// CHECK: warpcc: block (0,0,0) of twoPlaces(int*) goes on one thread at a time
/// The first warp is at a barrier when the second parts, and both have values to keep.
__global__ void twoPlaces(int *data) {
  int own[4] = {1, 2, 3, 4};
  own[threadIdx.x % 4] = threadIdx.x;
  int other = own[(threadIdx.x + data[threads]) % 4];
  if (threadIdx.x >= 32 && threadIdx.x % 2)
    other = __shfl_xor_sync(everyLane, other, 1) + 1000;
  else
    other = __shfl_xor_sync(everyLane, other, 1), data[threads + 1 + threadIdx.x] = 1;
  int odd = __syncthreads_count(other % 2);
  data[threadIdx.x] = other + odd + own[(threadIdx.x + data[threads]) % 4] - threadIdx.x;
}

// CHECK-COUNT-3: warpcc: block (0,0,0) of uneven(int*) goes on one thread at a time
// CHECK: warpcc: launch uneven(int*) engine=reference {{.*}}: lanes of one warp often wait
__global__ void uneven(int *data) {
  __shared__ int total;
  total = 0;
  __syncthreads();
  if (threadIdx.x % 3 == 0)
    atomicAdd(&total, 1), __syncthreads();
  else
    atomicAdd(&total, 2), __syncthreads(), data[threadIdx.x] = total;
}

int main() {
  int *data = nullptr;
  CHECK_CUDA(cudaMallocManaged(&data, 4096));
  auto run = [&](auto kernel, unsigned blocks) {
    memset(data, 0, 4096);
    kernel<<<blocks, threads>>>(data);
    CHECK_LAUNCH();
  };
  run(chain, 12);
  CHECK_EQ(data[0], 12);
  run(wholeWarps, 1);
  for (int i = 0; i < threads; ++i)
    CHECK_EQ(data[i], i ^ (i < 32 ? 3 : 2));
  run(lock, 1);
  CHECK_EQ(data[1], threads * (threads - 1) / 2);
  run(twoPlaces, 1);
  for (int i = 0; i < threads; ++i)
    CHECK_EQ(data[i], (i ^ 1) + (i >= 32 && i % 2 ? 1000 : 0) + threads / 2);
  for (int launch = 0; launch < 4; ++launch) {
    run(uneven, 1);
    CHECK_EQ(data[threads - 1], threads / 3 * 5);
  }
}
