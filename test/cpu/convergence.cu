// Threads give way only where a program could tell that they had not.
// RUN: %warpcc --cpu -emit-llvm %s -o - | sed '/^define .*[.]simd[.0-9]*(/,/^}/d' \
// RUN:   | FileCheck %s --implicit-check-not='call{{.*}}__warpcc_converge'

extern "C" {

// A counted loop waits for nobody, whatever it does with its atomics.
// CHECK-LABEL: define {{.*}} @compact.
__global__ void compact(int *count, int *out, unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x)
    out[atomicAdd(count, 1)] = int(i);
}

// Nor does any loop that ignores what its atomics return.
// CHECK-LABEL: define {{.*}} @follow.
__global__ void follow(const int *next, int *visits) {
  for (int node = 0; node >= 0; node = next[node])
    atomicAdd(&visits[node], 1);
}

// CHECK-LABEL: define {{.*}} @spin.
// CHECK: call{{.*}}__warpcc_converge(i64 1, i32 1)
__global__ void spin(int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
}

// A thread's own part of a shared array may be used for long, and no switches are added there.
// CHECK-LABEL: define {{.*}} @sortOwn.
__global__ void sortOwn(int *out, int n) {
  __shared__ int scratch[32][64];
  for (int i = 1; i < n; ++i)
    scratch[threadIdx.x][i] = max(scratch[threadIdx.x][i - 1], out[i]);
}

// Two loads share one meeting, and the store has its own.
// CHECK-LABEL: define {{.*}} @inStep.
// CHECK: call{{.*}}__warpcc_converge(i64 1, i32 0)
// CHECK-COUNT-2: load volatile
// CHECK: call{{.*}}__warpcc_converge(i64 2, i32 0)
// CHECK: store volatile
__global__ void inStep(volatile int *values) {
  values[threadIdx.x] = values[threadIdx.x] + values[threadIdx.x + 1];
}
}
