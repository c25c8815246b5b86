// An integer power of two is exact, through overflow and underflow, and calls no library.
// RUN: %warpcc -ptx -I%root/test/programs %s -o - | FileCheck %s --implicit-check-not='{{fma|ex2}}'
// RUN: %warpcc %emulated -I%root/test/programs %s -o %t
// RUN: %t
#include "device/expect.h"

#include <climits>

// CHECK: .entry powers
extern "C" __global__ void powers(float *narrow, double *wide, int exponent) {
  narrow[0] = powf(2, exponent);
  narrow[1] = powf(2, unsigned(exponent));
  *wide = pow(2.0, double(exponent));
}

int main() {
  float *narrow = managed<float>(2);
  double *wide = managed<double>(1);
  for (int exponent :
       {INT_MIN, -1075, -1074, -150, -149, -127, -1, 0, 127, 128, 1023, 1024, INT_MAX}) {
    powers<<<1, 1>>>(narrow, wide, exponent);
    CHECK_LAUNCH();
    CHECK_EQ(narrow[0], ldexpf(1, exponent));
    CHECK_EQ(narrow[1], exponent < 0 ? INFINITY : narrow[0]);
    CHECK_EQ(*wide, ldexp(1, exponent));
  }
}
