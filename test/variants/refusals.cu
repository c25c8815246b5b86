// Kernels whose threads meet keep their grid, and those that listen for signals keep their loads.
// RUN: %warpcc -c %s -o %t.o -Xptxas -v --disable-opt=prefetch,deep-unroll 2>&1 | FileCheck %s --implicit-check-not='$'
// CHECK: entry function 'barrier$separate'
// CHECK: Function properties for barrier$separate

extern "C" {

__global__ void barrier(float *sums, const float *values, int n) {
  __syncthreads();
  for (int k = 0; k < n; ++k)
    sums[threadIdx.x] += values[k];
}

__global__ void shuffle(float *values) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = __shfl_xor_sync(~0U, values[i], 1);
}

__global__ void listener(float *sums, const float *values, const volatile int *ready, int n) {
  while (!*ready) {
  }
  for (int k = 0; k < n; ++k)
    sums[threadIdx.x] += values[k];
}

__global__ void ticket(int *counter, int *places) {
  places[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd(counter, 1);
}

__global__ void publisher(int *data, int *arrived) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  __threadfence();
  atomicAdd(arrived, 1);
}

__global__ void blockTotals(float *totals, const float *values, int n) {
  for (int i = threadIdx.x; i < n; i += 128)
    atomicAdd(&totals[blockIdx.x], values[size_t(blockIdx.x) * n + i]);
}

__global__ void blockTiles(float *out, const float *in, int width) {
  unsigned x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  out[x * width + blockIdx.y] = in[y * width + threadIdx.x];
}

__global__ void transpose(float *out, const float *in, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * height + y] = in[y * width + x];
}

__global__ void carry(unsigned *low, unsigned *high) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, a = low[i], b = high[i];
  asm volatile("add.cc.u32 %0, %0, 1;" : "+r"(a));
  asm volatile("addc.u32 %0, %0, 0;" : "+r"(b));
  low[i] = a;
  high[i] = b;
}

__global__ void indirect(float **rows, const float *values, int n) {
  for (int k = 0; k < n; ++k)
    *rows[threadIdx.x] += values[k];
}
}
