// Checks made inside kernels. The host learns the line of the first one that fails.
#pragma once

#include "check.h"
#include "free_at_exit.h"

static __device__ int failedLine;

#define EXPECT(...) ((__VA_ARGS__) ? (void)0 : (void)atomicCAS(&failedLine, 0, __LINE__))

inline void checkExpectations() {
  CHECK_LAUNCH();
  int lineOfFailedExpectation = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&lineOfFailedExpectation, failedLine, sizeof(int)));
  CHECK_EQ(lineOfFailedExpectation, 0);
}

/// Zeroed memory that both sides can use.
template <class T> T *managed(size_t count = 1) {
  T *memory = nullptr;
  CHECK_CUDA(cudaMallocManaged(&memory, count * sizeof(T)));
  CHECK_CUDA(cudaMemset(memory, 0, count * sizeof(T)));
  CHECK_CUDA(cudaDeviceSynchronize());
  return freeAtExit(memory);
}
