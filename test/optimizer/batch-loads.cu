// A loop with a run-time step loads four elements at a time, unless it may write them.
// RUN: %warpcc -ptx %s -I%root/test/programs -o - | FileCheck %s
// RUN: %warpcc %emulated --no-variants --verify-ir -I%root/test/programs %s -o %t
// RUN: %t
#include "device/expect.h"

#include <climits>

// CHECK-LABEL: .entry countOdd
// CHECK: ld.global
// CHECK-NOT: bra
// CHECK: ld.global
// CHECK-NOT: bra
// CHECK: ld.global
// CHECK-NOT: bra
// CHECK: ld.global
// CHECK: atom.shared
extern "C" __global__ void countOdd(int *found, const int *values, int first, int end, int step) {
  __shared__ int count;
  count = 0;
  for (int i = first; i < end; i += step)
    if (values[i - first] & 1)
      atomicAdd(&count, 1);
  *found = count;
}

// CHECK-LABEL: .entry carry
// CHECK: ld.global
// CHECK-NOT: ld.global
// CHECK: ret;
extern "C" __global__ void carry(int *out, const int *in, int end, int step) {
  for (int i = 0; i < end; i += step)
    out[i] = in[i] + 1;
}

int main() {
  constexpr int size = 64, step = 3;
  int *values = managed<int>(size), *found = managed<int>(1);
  for (int i = 0; i < size; ++i)
    values[i] = i;
  // Near the largest int, a test that is tried ahead overflows.
  for (int first : {0, INT_MAX - 11 * step})
    for (int length = 0; length <= 11; ++length) {
      countOdd<<<1, 1>>>(found, values, first, first + length * step, step);
      CHECK_LAUNCH();
      CHECK_EQ(*found, length / 2);
    }
  carry<<<1, 1>>>(values + step, values, 10 * step, step);
  CHECK_LAUNCH();
  CHECK_EQ(values[10 * step], 10);
}
