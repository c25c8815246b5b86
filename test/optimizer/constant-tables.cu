// A local table that starts as a copy of a constant is read from that constant, in its own space.
// RUN: %warpcc -arch=sm_90 -ptx %s -I%root/test/programs -o - | FileCheck %s
// RUN: %warpcc %emulated -I%root/test/programs %s -o %t
// RUN: %t
#include "device/expect.h"

__device__ char hexDigit(int value) {
  const char digits[] = "0123456789abcdef";
  return digits[value];
}

// CHECK-LABEL: .entry lookUp
// CHECK-NOT: .local
// CHECK: ret;
extern "C" __global__ void lookUp(int *found) {
  const int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
  found[threadIdx.x] = primes[threadIdx.x % 8] + hexDigit(threadIdx.x);
}

// CHECK-LABEL: .entry edited
// CHECK: ld.local
extern "C" __global__ void edited(int *found, int index) {
  int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
  primes[index] = 0;
  found[threadIdx.x] = primes[threadIdx.x];
}

__constant__ int squares[4] = {0, 1, 4, 9};

// Neither side's space may be taken for the other's.
extern "C" __global__ void either(int *found, int fromTable) {
  __shared__ char letters[4];
  letters[threadIdx.x] = 'a';
  __syncwarp();
  const int primes[4] = {2, 3, 5, 7};
  const int *numbers = fromTable ? &primes[1] : &squares[1];
  const char *text = fromTable ? &"wxyz"[1] : &letters[1];
  found[threadIdx.x] = numbers[threadIdx.x % 3] + text[threadIdx.x % 3];
}

int main() {
  int *found = managed<int>(16);
  lookUp<<<1, 16>>>(found);
  CHECK_LAUNCH();
  CHECK_EQ(found[3], 7 + '3');
  CHECK_EQ(found[12], 11 + 'c');
  edited<<<1, 8>>>(found, 2);
  CHECK_LAUNCH();
  CHECK_EQ(found[2], 0);
  CHECK_EQ(found[7], 19);
  for (int fromTable : {0, 1}) {
    either<<<1, 4>>>(found, fromTable);
    CHECK_LAUNCH();
    CHECK_EQ(found[1], fromTable ? 5 + 'y' : 4 + 'a');
  }
}
