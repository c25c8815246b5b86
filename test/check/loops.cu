// Loops whose accesses the checker puts off or skips: the host's beside device work, and repeated ones.
// RUN: %warpcc --check -arch=sm_90 %s -o %t
// RUN: %python %S/Inputs/score.py %s %t

#include "Inputs/cases.h"

#include <assert.h>
#include <thread>

constexpr int count = 100000;

struct Managed {
  Managed() { cudaMallocManaged(&pointer, count * sizeof(int)); }
  Managed(const Managed &) = delete;
  ~Managed() { cudaFree(pointer); }
  operator int *() const { return pointer; }
  int *pointer = nullptr;
};

__global__ void setLast(int *data) {
  data[count - 1] = 1; // hostLoopReachesKernel: race
}

CASE(hostLoopReachesKernel) {
  Managed data;
  setLast<<<1, 1>>>(data);
  for (int i = 0; i < count - mended; ++i)
    data[i] = i; // hostLoopReachesKernel: race
}

__global__ void bumpLast(int *data) {
  ++data[count - 1]; // threadEndsAfterItsLoop: race
}

CASE(threadEndsAfterItsLoop) {
  Managed data[2];
  Stream busy(cudaStreamNonBlocking);
  bumpLast<<<1, 1, 0, busy>>>(data[0]);
  auto fill = [](int *array, int end) {
    for (int i = 0; i < end; ++i)
      array[i] = i; // threadEndsAfterItsLoop: race
  };
  std::thread first(fill, data[0].pointer, count - mended), second(fill, data[1].pointer, count);
  first.join();
  second.join();
  bumpLast<<<1, 1>>>(data[1]);
}

KERNEL_CASE(sumPastEnd, 1, 2) {
  int *sum = data + (mended ? 1022 : 1023) + threadIdx.x;
  for (int i = 0; i < 4; ++i)
    *sum += i; // sumPastEnd: out-of-bounds
  assert(!mended || *sum == 6);
}

KERNEL_CASE(innerSumMovesOn, 1, 2) {
  for (int row = 0; row < 3; ++row)
    for (int i = 0; i < 4; ++i)
      data[threadIdx.x * (mended ? 3 : 2) + row] += i + row; // innerSumMovesOn: race
  assert(!mended || data[threadIdx.x * 3 + 2] == 14);
}

KERNEL_CASE(sumAcrossBarriers, 1, 2) {
  for (int turn = 0; turn < 4; ++turn) {
    if (turn % 2 == threadIdx.x || (!mended && turn == 3))
      *data += 1; // sumAcrossBarriers: race
    __syncthreads();
  }
  assert(!mended || *data == 4);
}
