// An exported function checks for the room that any other could need, and its caller must have it.
// RUN: %warpcc --cpu -rdc=true -I%root/test/programs %s -o %t
// RUN: env WARPCC_CPU_ENGINE=reference %t
#include "check.h"

__device__ __noinline__ int large(int index) {
  volatile int table[32768];
  table[index] = index;
  return table[index];
}

__device__ int result;
__device__ __noinline__ void store(int value) { result = value; }
__global__ void callSmall() { store(7); }

int main() {
  callSmall<<<1, 1>>>();
  CHECK_LAUNCH();
  int found = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&found, result, sizeof found));
  CHECK_EQ(found, 7);
}
