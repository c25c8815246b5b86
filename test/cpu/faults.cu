// A kernel that goes wrong says so, and the host gets the error that a GPU gives.
// RUN: %warpcc --cpu %s -o %t
// RUN: env WARPCC_CPU_ENGINE=reference %t null 2>&1 | FileCheck %s --check-prefix=NULL
// RUN: %t null 2>&1 | FileCheck %s --check-prefix=LANES
// RUN: %t trap 2>&1 | FileCheck %s --check-prefix=TRAP
// RUN: %t assert 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: %t recursion 2>&1 | FileCheck %s --check-prefix=RECURSION
// RUN: %t deadlock 2>&1 | FileCheck %s --check-prefix=DEADLOCK
// RUN: %t printf 2>&1 | FileCheck %s --check-prefix=PRINTF
// RUN: not --crash %t host

#include <assert.h>
#include <stdio.h>
#include <string.h>

// NULL: warpcc: illegal memory access at address 0x14
// NULL-NEXT: in kernel writeThrough(int*), block (2,0,0), thread (5,1,0)
// NULL-NEXT: cudaErrorIllegalAddress
// LANES: in kernel writeThrough(int*), block (2,0,0); run with WARPCC_CPU_ENGINE=reference
// LANES-NEXT: cudaErrorIllegalAddress
__global__ void writeThrough(int *pointer) {
  if (blockIdx.x == 2 && threadIdx.x == 5 && threadIdx.y == 1)
    pointer[threadIdx.x] = 1;
}

// TRAP: warpcc: trap at {{.*}}faults.cu:[[@LINE+2]]
// TRAP: cudaErrorLaunchFailure
__global__ void giveUp() { __trap(); }

// ASSERT: faults.cu:[[@LINE+3]]: void insist(): block: [0,0,0], thread: [2,0,0] Assertion `threadIdx.x < 2` failed.
// ASSERT-NEXT: thread: [3,0,0] Assertion
// ASSERT-NEXT: cudaErrorAssert
__global__ void insist() { assert(threadIdx.x < 2); }

// RECURSION: warpcc: stack overflow
// RECURSION-NEXT: in kernel descend
__device__ int depth(volatile int *above) {
  volatile int frame[100] = {*above + 1};
  return frame[0] ? depth(frame) + frame[1] : 0;
}
__global__ void descend() {
  int start = 0;
  printf("%d\n", depth(&start));
}

// DEADLOCK: warpcc: deadlock in kernel disagree()
// DEADLOCK-DAG: block (0,0,0): thread (0,0,0) and 31 more wait for the block in barrier 0 at {{.*}}faults.cu:[[@LINE+5]]
// DEADLOCK-DAG: block (0,0,0): thread (32,0,0) and 31 more wait for 64 threads in barrier 1 at {{.*}}faults.cu:[[@LINE+6]]
// DEADLOCK: cudaErrorLaunchTimeout
__global__ void disagree() {
  if (threadIdx.x < 32)
    __syncthreads();
  else
    asm volatile("bar.sync 1, 64;");
}

// PRINTF: 0:  1.50|text|z|-9000000000|0x00ff|%
// PRINTF-NEXT: 1:  2.50|text|z|-9000000000|0x00ff|%
// PRINTF-NEXT: cudaSuccess
__global__ void print() {
  printf("%u: %5.2f|%s|%c|%lld|%#06x|%%\n", threadIdx.x, threadIdx.x + 1.5f, "text", 'z',
         -9000000000LL, 255);
}

int main(int, char **argv) {
  auto wants = [&](const char *name) { return strcmp(argv[1], name) == 0; };
  if (wants("null"))
    writeThrough<<<4, dim3(8, 2)>>>(nullptr);
  else if (wants("trap"))
    giveUp<<<1, 1>>>();
  else if (wants("assert"))
    insist<<<1, 4>>>();
  else if (wants("recursion"))
    descend<<<1, 1>>>();
  else if (wants("deadlock"))
    disagree<<<1, 64>>>();
  else
    print<<<1, 2>>>();
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  // The host's own faults still end the program.
  if (wants("host"))
    __builtin_trap();
}
