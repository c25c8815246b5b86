// Under --emulate, an access must be aligned and lie in the space that the GPU pipeline gave it.
// RUN: %warpcc --emulate %s -o %t
// RUN: %t 0 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: %t 1 2>&1 | FileCheck %s --check-prefix=CONSTANT
// RUN: %t 2 2>&1 | FileCheck %s --check-prefix=GLOBAL
// RUN: %t 3 2>&1 | FileCheck %s --check-prefix=MISALIGNED

#include <stdio.h>
#include <stdlib.h>

__constant__ int table[4];

__global__ void access(int which, int *out, int four) {
  __shared__ int shared[4];
  shared[threadIdx.x] = 1;
  __syncthreads();
  if (which == 0)
    // SHARED: 4-byte access to 0x410 at {{.*}}checks.cu:[[@LINE+2]] lies outside the block's shared memory
    // SHARED: cudaErrorIllegalAddress
    atomicAdd(&shared[four], 1);
  else if (which == 1)
    // CONSTANT: lies outside constant memory
    *out = table[four];
  else if (which == 2)
    // GLOBAL: lies outside global memory
    // GLOBAL: cudaErrorInvalidAddressSpace
    *out = __ldcg(shared);
  else
    // MISALIGNED: misaligned 16-byte access
    // MISALIGNED: cudaErrorMisalignedAddress
    *reinterpret_cast<int4 *>(out + 1) = {four, 1, 2, 3};
}

int main(int, char **argv) {
  int *out = nullptr;
  cudaMalloc(&out, 64);
  access<<<1, 4>>>(int(strtol(argv[1], nullptr, 10)), out, 4);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
