// A device function that stays a call takes a struct by value, and uses its address.
// RUN: %warpcc -cubin -G %s -o %t && %warpcc -ptx %s -o - | FileCheck %s
// CHECK: .func {{.*}}_Z4pick5Tablei(
// CHECK: .param .align {{[0-9]+}} .b8 _Z4pick5Tablei_param_0[32]
struct Table {
  int entries[8];
};

__device__ __noinline__ int pick(Table table, int index) {
  ++table.entries[index];
  return table.entries[index / 2];
}

__global__ void choose(int *result, Table table) { *result = pick(table, *result); }
