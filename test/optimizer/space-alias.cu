// RUN: %warpcc -ptx %s -o - | FileCheck %s
// RUN: %warpcc -ptx %s -o - --disable-opt=space-alias | FileCheck %s --check-prefix=OFF
// CHECK-COUNT-1: ld.global
// CHECK-NOT: ld.global
// OFF-COUNT-2: ld.global
__global__ void twice(float *values, int i) {
  extern __shared__ float tile[];
  tile[i] = values[0] * 3;
  values[1] = values[0] + 1;
}
