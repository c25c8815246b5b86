// A local array or struct may start out holding the addresses of shared variables.
//
// RUN: %warpcc -c %s -o %t.o
// RUN: %warpcc -c -G %s -o %t.o
// RUN: %warpcc run --emulate %s | FileCheck %s
// RUN: %warpcc run --cpu %s | FileCheck %s
#include <cstdio>

struct Span {
  float *first;
  int length;
};

__global__ void pick(int one) {
  __shared__ float front[4], back[4];
  extern __shared__ float extra[];
  float *parts[] = {front, back + 1, extra};
  const Span spans[] = {{front, 4}, {back, 4}};
  back[0] = float(blockIdx.x);
  back[1] = 5;
  extra[0] = 6;
  __syncthreads();
  // CHECK: 5 6 2
  if (blockIdx.x == 2)
    printf("%g %g %g\n", *parts[one], *parts[one + 1], *spans[one].first);
}

int main() {
  pick<<<3, 1, sizeof(float)>>>(1);
  return cudaDeviceSynchronize();
}
