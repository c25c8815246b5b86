// RUN: %warpcc --emulate %s -o %t
// RUN: env WARPCC_CPU_MEMORY=10485760 %t | FileCheck %s
// CHECK:      132 multiprocessors
// CHECK-NEXT: no error: 4 of 10 MiB free
// CHECK-NEXT: out of memory: 4 of 10 MiB free
// CHECK-NEXT: no error: 10 of 10 MiB free
// CHECK-NEXT: launched
// CHECK-NEXT: printed at exit

// RUN: env CUDA_LAUNCH_BLOCKING=1 %t | FileCheck %s --check-prefix=BLOCKING
// BLOCKING:      printed at exit
// BLOCKING-NEXT: launched

// A kernel that never ends does not keep the process alive.
// RUN: %t endless

// RUN: not env WARPCC_CPU_MEMORY=lots %t 2>&1 | FileCheck %s --check-prefix=MALFORMED
// RUN: not env WARPCC_CPU_MEMORY=-1 %warpcc devices 2>&1 | FileCheck %s --check-prefix=MALFORMED
// MALFORMED: error: WARPCC_CPU_MEMORY must be a whole number of bytes
#include <stdio.h>

__global__ void print() { printf("printed at exit\n"); }

__global__ void endless(volatile int *flag) {
  while (!*flag) {
  }
}

static void report(cudaError_t status) {
  size_t free = 0, total = 0;
  cudaMemGetInfo(&free, &total);
  printf("%s: %zu of %zu MiB free\n", cudaGetErrorString(status), free >> 20, total >> 20);
}

int main(int argc, char **) {
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  printf("%d multiprocessors\n", multiprocessors);
  void *first = nullptr, *second = nullptr;
  report(cudaMalloc(&first, 5 << 20));
  report(cudaMalloc(&second, 5 << 20));
  report(cudaFree(first));
  print<<<1, 1>>>();
  puts("launched");
  if (argc > 1 && cudaMalloc(&first, 4) == cudaSuccess && cudaMemset(first, 0, 4) == cudaSuccess)
    endless<<<1, 1>>>(static_cast<int *>(first));
}
