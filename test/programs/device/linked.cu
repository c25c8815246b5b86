// flags: -rdc=true Inputs/reverse.cu
// Shared variables of different sources do not overlap, and a kernel launches one of another source.
#include "expect.h"

extern __shared__ int pool[];
extern __shared__ int exported[64];
__device__ int reverseThroughOwn(int value);
__device__ int sumOfNeighbours();
__global__ void doubled(int *value);

__global__ void useAll(int *value) {
  __shared__ int own[64];
  int thread = threadIdx.x;
  own[thread] = 1;
  exported[thread] = thread;
  pool[thread] = 100;
  EXPECT(reverseThroughOwn(-thread) == thread - 63);
  EXPECT(own[63 - thread] == 1 && sumOfNeighbours() == 100 + (thread ^ 1));
  if (thread == 0 && blockIdx.x == 0)
    doubled<<<1, 1>>>(value);
}

int main() {
  int *value = managed<int>();
  *value = 21;
  useAll<<<3, 64, 256>>>(value);
  checkExpectations();
  CHECK_EQ(*value, 42);
}
