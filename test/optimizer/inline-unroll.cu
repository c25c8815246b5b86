// RUN: %warpcc -ptx %s -o - | FileCheck %s --implicit-check-not='{{call|\.local}}'
// RUN: %warpcc -ptx %s -o - --disable-opt=inline-unroll | FileCheck %s --check-prefix=OFF --implicit-check-not=forced
__device__ float plain(float x) { return x * x; }
__device__ __forceinline__ float forced(float x) { return x + 1; }

// CHECK-LABEL: .entry _Z8reversed
// CHECK-NOT: bra
// OFF-LABEL: .entry _Z8reversed
// OFF: .local
// OFF: call
__global__ void reversed(float *values) {
  float kept[100];
  for (int i = 0; i < 100; ++i)
    kept[i] = forced(plain(values[i]));
  for (int i = 0; i < 100; ++i)
    values[i] = kept[99 - i];
}

// CHECK-LABEL: .entry _Z7pragmas
// CHECK: nounroll
// OFF-LABEL: .entry _Z7pragmas
// OFF-COUNT-3: bar.sync
__global__ void pragmas(float *values) {
#pragma unroll
  for (int i = 0; i < 3; ++i)
    __syncthreads();
#pragma unroll 1
  for (int i = 0; i < 3; ++i)
    values[i] += 1;
}
