// Bugs that the compiler's view of a cast, or one of the checker's shortcuts, could hide.
// RUN: %warpcc --check -arch=sm_90 %s -o %t
// RUN: %python %S/Inputs/score.py %s %t

#include "Inputs/cases.h"

KERNEL_CASE(castOfSharedArray, 1, 1) {
  __shared__ unsigned char odd[3];
  __shared__ float tile[16];
  odd[data[0]] = 1;
  *(float4 *)&tile[data[0] + (mended ? 4 : 2)] = {}; // castOfSharedArray: misaligned
  data[1] = odd[data[0]];
}

KERNEL_CASE(castOfLocalArray, 1, 1) {
  int own[9] = {};
  const int at = data[0] + (mended ? 4 : 1);
  *(int4 *)data = *reinterpret_cast<int4 *>(own + at); // castOfLocalArray: misaligned
}

KERNEL_CASE(castToReference, 1, 1) {
  reinterpret_cast<int2 &>(data[mended ? 2 : 3]) = {1, 2}; // castToReference: misaligned
}

KERNEL_CASE(lastBlockWritesWhatAllRead, 64, 8) {
  const int scale = data[0]; // lastBlockWritesWhatAllRead: race
  data[8 + blockIdx.x * 8 + threadIdx.x] = scale;
  if (blockIdx.x == 63 && threadIdx.x == 7)
    data[mended] = 1; // lastBlockWritesWhatAllRead: race
}

KERNEL_CASE(lateBlocksCollide, 1000, 1) {
  data[!mended && blockIdx.x == 801 ? 800 : blockIdx.x] = 1; // lateBlocksCollide: race
}

KERNEL_CASE(lastThreadWritesWhatAllRead, 1, 64) {
  __shared__ int scale[2];
  if (threadIdx.x == 0)
    scale[0] = 1;
  __syncthreads();
  for (int i = threadIdx.x; i < 128; i += 64) {
    data[i] *= scale[data[512]]; // lastThreadWritesWhatAllRead: race
    if (i == 127)
      scale[mended] = 2; // lastThreadWritesWhatAllRead: race
  }
}

KERNEL_CASE(sumsShareAWord, 1, 4) {
  for (int i = 0; i < 8; ++i)
    data[mended || i < 7 ? threadIdx.x : 0] += i; // sumsShareAWord: race
}

KERNEL_CASE(wideReadOverlaps, 1, 16) {
  long *pairs = reinterpret_cast<long *>(data);
  pairs[256 + threadIdx.x] = pairs[threadIdx.x]; // wideReadOverlaps: race
  if (threadIdx.x == 15)
    data[mended ? 31 : 29] = 1; // wideReadOverlaps: race
}

KERNEL_CASE(slidingWindow, 1, 1) {
  __shared__ int window[3];
  window[2] = 1;
  for (int i = data[0]; i < 2; ++i)
    window[i] = mended ? window[i + 1] : window[i + 1] + 1; // slidingWindow: uninitialized
  data[0] = window[1];
}

struct Buffers {
  int *from, *to;
};

__global__ void spreadFirst(Buffers buffers) {
  const int first = buffers.from[0]; // parametersAlias: race
  if (threadIdx.x == 63)
    buffers.to[0] = first + 1; // parametersAlias: race
}

CASE(parametersAlias) {
  Zeros one(4), other(4);
  spreadFirst<<<1, 64>>>({one, mended ? other : one});
}

__global__ void sum(int *total, const int *values, int count) {
  for (int i = 0; i < count; ++i)
    *total += values[i]; // lastOneUnwritten: uninitialized
}

CASE(lastOneUnwritten) {
  Zeros total(1);
  int *values;
  cudaMalloc(&values, 4096 * sizeof(int));
  cudaMemset(values, 0, (mended ? 4096 : 4095) * sizeof(int));
  sum<<<1, 1>>>(total, values, 4096);
  cudaFree(values);
}

__global__ void readThrough(int *total, int *const *arrays, long offset) {
  for (int i = 0; i < 2; ++i)
    *total += arrays[i][i * offset]; // indexIntoViewedArray: out-of-bounds
}

CASE(indexIntoViewedArray) {
  Zeros total(1), one(4), other(4), table(4);
  int *arrays[] = {one, other};
  cudaMemcpy(table, arrays, sizeof arrays, cudaMemcpyHostToDevice);
  readThrough<<<1, 1>>>(total, (int **)table.pointer, mended ? 1 : one.pointer - other.pointer);
}

__global__ void copy(int *to, const int *from) {
  to[threadIdx.x] = from[threadIdx.x]; // largeFillBesideKernel: race
}

CASE(largeFillBesideKernel) {
  Zeros from(4096), to(64);
  Stream first(cudaStreamNonBlocking), second(cudaStreamNonBlocking);
  cudaMemsetAsync(from, 1, 4096 * sizeof(int), first); // largeFillBesideKernel: race
  while (mended && cudaStreamQuery(first) != cudaSuccess) {
  }
  copy<<<1, 64, 0, second>>>(to, from);
  cudaDeviceSynchronize();
}

__global__ void gather(int *to, const int *from) {
  to[threadIdx.x] = from[64 * threadIdx.x]; // fillAfterReadOnlyKernel: race
}

CASE(fillAfterReadOnlyKernel) {
  Zeros from(4096), to(64);
  Stream first(cudaStreamNonBlocking), second(cudaStreamNonBlocking);
  gather<<<1, 64, 0, first>>>(to, from);
  int *half = from + 2048;
  cudaMemsetAsync(half, 1, 8192, mended ? first : second); // fillAfterReadOnlyKernel: race
  cudaDeviceSynchronize();
}

__managed__ int answer;

__global__ void findAnswer() {
  answer = 42; // managedVariableReadEarly: race
}

CASE(managedVariableReadEarly) {
  findAnswer<<<1, 1>>>();
  if (mended)
    cudaDeviceSynchronize();
  printf("%d\n", answer); // managedVariableReadEarly: race
}
