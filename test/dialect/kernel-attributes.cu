// Attributes and hints that Clang would drop reach the PTX.
//
// RUN: %warpcc -arch=sm_90 -ptx %s -o - | FileCheck %s

// CHECK-DAG: .attribute(.managed) .align 4 .u32 total
// CHECK-DAG: .extern .shared .align 16 .b8 pool[];
// CHECK-DAG: .global .align 4 .b8 table[8]
// CHECK-DAG: .const .align 4 .b8 weights[8]
extern __device__ const int table[] = {1, 2};
extern __constant__ const int weights[] = {3, 4};
__managed__ int total;
extern __shared__ int pool[];

// CHECK-LABEL: .entry limited(
// CHECK: .maxnreg 32
extern "C" __global__ void __maxnreg__(32) limited() { total = *pool; }

// CHECK-LABEL: .entry folded(
// CHECK-NOT: ld.{{const|global}}
// CHECK: 42;
__device__ const int first[] = {2, 40};
__constant__ const int second[] = {2, 40};
__device__ int entry(const int *values, int index) { return values[index]; }
extern "C" __global__ void folded(int *sum) { *sum = entry(first, 0) + entry(second, 1); }

// CHECK-LABEL: .entry _Z9clustered
// CHECK: .explicitcluster
// CHECK: .reqnctapercluster 4, 2, 1
template <int Width> __global__ void __cluster_dims__(Width, 2, 1) clustered() {}
template __global__ void clustered<4>();

#define ONCE 1
#define ROLLED #pragma unroll ONCE

// CHECK-LABEL: .entry _Z6rolled
// CHECK: st.global
// CHECK-NOT: st.global
template <int Count> __global__ void rolled(int *values) {
  ROLLED
  for (int i = 0; i < Count; ++i)
    values[i * i] = i;
}
template __global__ void rolled<4>(int *);
