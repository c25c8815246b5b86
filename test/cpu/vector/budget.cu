// A source gets only so much vector code, and its shortest kernels come first.
// RUN: %warpcc --cpu --cpu-remarks -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s

// CHECK-DAG: 'void mix<0>(char*)' runs on the vector engine
// CHECK-DAG: 'void mix<39>(char*)' runs on the reference engine: it is among the longest of very many
// CHECK-DAG: 'void last<0>(char*)' runs on the vector engine

#include <utility>

template <int... step>
__device__ void copyEach(char *bytes, int stride, std::integer_sequence<int, step...>) {
  ((bytes[threadIdx.x + 64 * step] = bytes[threadIdx.x * stride + step]), ...);
}

template <int seed> __global__ void mix(char *bytes) {
  copyEach(bytes, bytes[seed], std::make_integer_sequence<int, 200 + seed>());
}

template <int... seed> void launchEach(char *bytes, std::integer_sequence<int, seed...>) {
  (mix<seed><<<1, 64>>>(bytes), ...);
}

void launchAll(char *bytes) { launchEach(bytes, std::make_integer_sequence<int, 40>()); }

template <int = 0> __global__ void last(char *bytes) { bytes[threadIdx.x] = 0; }

void launchLast(char *bytes) { last<<<1, 64>>>(bytes); }
