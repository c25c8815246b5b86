// RUN: %warpcc report -arch=sm_90 --json %s | %python %S/Inputs/findings.py %s
// A line's comment gives the finding that it must have. No other line may have one.
#include <stdio.h>

__device__ float tenth(float x) { return x * 0.1; } // double-precision: 0.1f

__global__ void slips(float *x) {
  x[0] = tenth(x[0]);
  x[1] = pow(x[1], 2.5); // double-precision: widened
}

__global__ void meant(float *x, double *wide, double scale, int count) {
  double sum = 0;
  for (int i = 0; i < count; ++i)
    sum += x[i] * 0.1;
  x[0] = sum;
  wide[0] = x[1] * 0.1;
  x[2] = x[2] * scale + 0.1;
  x[3] = x[3] * 0.5;
  x[4] = sinf(x[4]);
  printf("%f\n", x[5]);
}

__device__ __noinline__ void fill(int *to, int count) {
  for (int i = 0; i < count; ++i)
    to[i] = i * count;
}

__global__ void arrays(int *x, int count) {
  int bins[64] = {}, passed[40], unrolled[4];
  for (int i = 0; i < count; ++i)
    ++bins[x[i]];      // local-array: `bins` (256 bytes)|index here is not a constant
  fill(passed, count); // local-array: `passed` (160 bytes)|not inlined
  for (int i = 0; i < 4; ++i)
    unrolled[i] = x[i];
  x[0] = bins[5] + passed[7] + unrolled[3];
}

__global__ void __launch_bounds__(1024, 2) crowded(float *x, int count) { // spills: 32 registers
  float held[48];
#pragma unroll
  for (int i = 0; i < 48; ++i)
    held[i] = x[i];
  for (int round = 0; round < count; ++round) {
#pragma unroll
    for (int i = 0; i < 48; ++i)
      held[i] += held[(i + 7) % 48] * x[round];
  }
#pragma unroll
  for (int i = 0; i < 48; ++i)
    x[i] = held[i];
}

__global__ void __launch_bounds__(128) bounded() {} // launch-fails: 256 threads|launch bounds

void launch() { bounded<<<1, 256>>>(); }
