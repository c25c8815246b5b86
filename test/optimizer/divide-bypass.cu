// RUN: %warpcc -ptx %s -o - | FileCheck %s
// RUN: %warpcc -ptx %s -o - --disable-opt=divide-bypass | FileCheck %s --check-prefix=OFF --implicit-check-not=div.u32
// CHECK-DAG: div.u32
// CHECK-DAG: div.s64
// OFF: div.s64
__global__ void divide(long *out, long a, long b) { *out = a / b; }
