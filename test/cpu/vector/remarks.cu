// A kernel that lanes cannot run faithfully stays on the reference engine, and a remark says why.
// RUN: %warpcc --cpu -Xcompiler -march=x86-64-v3 --cpu-remarks -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %warpcc --cpu -c %s -o %t.o 2>&1 | count 0
// RUN: %warpcc --cpu -G --cpu-remarks -c %s -o %t.o 2>&1 | count 0

// CHECK: 'plain(int*)' runs on the vector engine, 32 threads at a time{{$}}
__global__ void plain(int *data) { data[threadIdx.x] = 1; }

// CHECK: 'rows(int*)' runs on the vector engine, 16 threads at a time{{$}}
__global__ void rows(int *data) { data[threadIdx.y * 100 + threadIdx.x] = 1; }

// CHECK: 'image(int*)' runs on the vector engine, 32 threads at a time{{$}}
__global__ void image(int *data) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  data[threadIdx.y * 100 + x] = 1;
}

// CHECK: 'firstWarp(int*)' runs on the vector engine{{.*}}when blockDim.x is a multiple of 32
__global__ void firstWarp(int *data) {
  if (threadIdx.x / 32 == 0)
    data[threadIdx.x] = __shfl_xor_sync(~0U, data[threadIdx.x], 1);
  __syncthreads();
}

// CHECK: 'lock(int*)' runs on the vector engine{{.*}}, until lanes of one warp wait for each other
__global__ void lock(int *data) {
  while (atomicCAS(data, 0, 1)) {
  }
  atomicExch(data, 0);
}

// CHECK: 'named()' runs on the reference engine: it uses a named barrier {{.*}}remarks.cu:[[@LINE+1]])
__global__ void named() { asm volatile("bar.sync 1, 64;"); }

// CHECK: 'recursive(int*)' runs on the reference engine: it is recursive
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recursive(int *data) { *data = fibonacci(*data); }
