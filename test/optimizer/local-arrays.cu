// Neighbouring accesses to an array in local memory merge.
// RUN: %warpcc -ptx %s -o - | FileCheck %s

// CHECK-LABEL: .entry _Z5tally
// CHECK: st.local.v{{[24]}}
__global__ void tally(const unsigned char *keys, char *found) {
  char counts[16] = {};
  for (int i = 0; i < 5; ++i)
    ++counts[keys[i]];
  *found = counts[keys[5]];
}
