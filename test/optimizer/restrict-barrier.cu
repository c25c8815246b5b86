// Another thread may write through a restricted pointer between two barriers.
// RUN: %warpcc -ptx %s -o - | FileCheck %s

// CHECK-LABEL: .entry _Z8straight
// CHECK: bar.sync
// CHECK: ld.global.b32
__global__ void straight(int *__restrict__ p, int *__restrict__ out) {
  p[threadIdx.x] = 1;
  __syncthreads();
  *out = p[threadIdx.x];
}

// CHECK-LABEL: .entry _Z6looped
// CHECK: bar.sync
// CHECK-NEXT: ld.global.b32
__global__ void looped(const int *__restrict__ in, int *__restrict__ p, int n) {
  int sum = 0;
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    if (threadIdx.x == unsigned(i))
      p[1] = in[i];
    __syncthreads();
    sum += p[0];
  }
  p[threadIdx.x + 2] = sum;
}
