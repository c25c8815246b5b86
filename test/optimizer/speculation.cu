// RUN: %warpcc -ptx %s -o - | FileCheck %s
// RUN: %warpcc -ptx %s -o - --disable-opt=speculation | FileCheck %s --check-prefix=OFF
// Once both products are out of their branches, the second is the first plus `stride`.
// CHECK-COUNT-1: {{mul|mad}}.lo
// CHECK-NOT: {{mul|mad}}.lo
// OFF-COUNT-2: {{mul|mad}}.lo
__global__ void guarded(volatile int *out, int row, int stride, int a, int b) {
  if (a)
    out[0] = (row + 1) * stride;
  if (b)
    out[1] = (row + 2) * stride;
}
