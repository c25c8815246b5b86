// RUN: %warpcc -ptx %s -o - | FileCheck %s --implicit-check-not='{{call|\.local|brx}}'

// CHECK-LABEL: .entry _Z5table
// CHECK: ld.global.nc
__global__ void table(int *out, int i) {
  int squares[50];
  for (int k = 0; k < 50; ++k)
    squares[k] = k * k;
  *out = squares[i];
}

// CHECK-LABEL: .entry _Z6square
// CHECK-NOT: fma
// CHECK: mul.rn.f64
__global__ void square(double *x) { *x = pow(*x, 2.0); }

// Fusing is decided once, and ptxas may not fuse what is left.
// CHECK-LABEL: .entry _Z5fused
// CHECK: mul.rn.f32
// CHECK: fma.rn.f32
__global__ void fused(float *out, float a, float b, float c) { *out = a * b + c * c; }

// CHECK-LABEL: .entry _Z8readOnly
// CHECK: ld.global.nc
// CHECK: ld.global.nc.b32 {{.*}}+8]
__global__ void readOnly(float *out, const float *__restrict__ in, const float *other) {
  out[0] = *in;
  __syncthreads();
  out[1] = __ldg(other + 2);
}

// CHECK-LABEL: .entry _Z8listener
// CHECK-NOT: ld.global.nc
// CHECK: ret
__global__ void listener(float *out, const float *__restrict__ in) {
  __threadfence();
  *out = *in;
}

// CHECK-LABEL: .entry _Z9countBits
// CHECK: popc.b32
__global__ void countBits(unsigned *x) {
  unsigned count = 0;
  for (unsigned rest = *x; rest; rest &= rest - 1)
    ++count;
  *x = count;
}
