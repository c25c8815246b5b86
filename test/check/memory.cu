// Bad accesses of device code, and reads of memory that nothing has written.
// RUN: %warpcc --check -arch=sm_90 %s -o %t
// RUN: %python %S/Inputs/score.py %s %t

#include "Inputs/cases.h"

KERNEL_CASE(missingGuard, 5, 256) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (!mended || i < 1024)
    data[i] = i; // missingGuard: out-of-bounds
}

KERNEL_CASE(offByOne, 1, 1) {
  int sum = 0;
  for (int i = 0; mended ? i < 1024 : i <= 1024; ++i)
    sum += data[i]; // offByOne: out-of-bounds
  data[0] = sum;
}

KERNEL_CASE(beforeStart, 1, 64) {
  int i = threadIdx.x;
  if (!mended || i > 0)
    data[512 + i] = data[i - 1]; // beforeStart: out-of-bounds
}

KERNEL_CASE(atomicPastEnd, 1, 64) {
  atomicAdd(&data[threadIdx.x * (mended ? 16 : 17)], 1); // atomicPastEnd: out-of-bounds
}

__global__ void storeAt(int *array, long index) {
  array[index] = 1; // intoNeighbour: out-of-bounds
}
CASE(intoNeighbour) {
  Zeros first(128), second(128);
  storeAt<<<1, 1>>>(first, mended ? 127 : second.pointer - first.pointer);
}

KERNEL_CASE(sharedNeighbour, 1, 64) {
  __shared__ int first[mended ? 64 : 32], second[64];
  second[threadIdx.x] = 1;
  first[threadIdx.x] = 2; // sharedNeighbour: out-of-bounds
  __syncthreads();
  data[threadIdx.x] = first[threadIdx.x / 2] + second[threadIdx.x];
}

KERNEL_CASE(dynamicSharedInElements, 1, 64, mended ? 64 * sizeof(int) : 64) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = 1; // dynamicSharedInElements: out-of-bounds
  __syncthreads();
  data[threadIdx.x] = tile[0];
}

KERNEL_CASE(localArray, 1, 1) {
  int counts[8] = {};
  counts[data[0] + (mended ? 7 : 8)] = 1; // localArray: out-of-bounds
  data[1] = counts[data[2]];
}

__constant__ int weights[16], moreWeights[16];
KERNEL_CASE(constantArray, 1, mended ? 16 : 17) {
  data[threadIdx.x] = weights[threadIdx.x] + moreWeights[0]; // constantArray: out-of-bounds
}

__device__ int table[16], otherTable[16];
KERNEL_CASE(deviceVariable, 1, mended ? 16 : 17) {
  table[threadIdx.x] = otherTable[0]; // deviceVariable: out-of-bounds
}

KERNEL_CASE(deviceHeapOverrun, 1, 1) {
  int *own = (int *)malloc(mended ? 8 * sizeof(int) : 8);
  own[data[0] + 4] = 1; // deviceHeapOverrun: out-of-bounds
  free(own);
}

KERNEL_CASE(misalignedVector, 1, 1) {
  int4 four = *(int4 *)(data + (mended ? 4 : 1)); // misalignedVector: misaligned
  data[64] = four.x + four.y + four.z + four.w;
}

KERNEL_CASE(misalignedShared, 1, 1, 64) {
  extern __shared__ int tile[];
  volatile double *wide = (double *)(tile + (mended ? 2 : 1));
  *wide = data[0]; // misalignedShared: misaligned
}

__global__ void useFreed(int *array) {
  array[0] = 1; // useAfterFree: use-after-free
}
CASE(useAfterFree) {
  int *array;
  cudaMalloc(&array, 64);
  if (!mended)
    cudaFree(array);
  Zeros mayTakeItsPlace(16);
  useFreed<<<1, 1>>>(array);
  if (mended)
    cudaFree(array);
}

KERNEL_CASE(deviceHeapAfterFree, 1, 1) {
  volatile int *own = (int *)malloc(16);
  if (!mended)
    free((void *)own);
  own[0] = data[0]; // deviceHeapAfterFree: use-after-free
  if (mended)
    free((void *)own);
}

KERNEL_CASE(everyThreadFrees, 1, 2) {
  __shared__ void *common;
  if (threadIdx.x == 0)
    common = malloc(16);
  __syncthreads();
  if (!mended || threadIdx.x == 0)
    free(common); // everyThreadFrees: bad-free
}

KERNEL_CASE(deviceHeapLeak, 1, 4) {
  int *own = new int(1); // deviceHeapLeak: leak
  data[threadIdx.x] = (int)(size_t)own;
  if (mended)
    delete own;
}

__global__ void useHost(int *array) {
  array[0] = 1; // hostPointer: bad-pointer
}
CASE(hostPointer) {
  int onHost[4];
  Zeros onDevice(4);
  useHost<<<1, 1>>>(mended ? onDevice.pointer : onHost);
}

struct Span {
  int *values;
};
__global__ void useInner(Span *span) {
  span->values[0] = 1; // shallowCopy: bad-pointer
}
CASE(shallowCopy) {
  int onHost[4];
  Zeros onDevice(4), copy(2);
  Span span{mended ? onDevice.pointer : onHost};
  cudaMemcpy(copy, &span, sizeof span, cudaMemcpyHostToDevice);
  useInner<<<1, 1>>>((Span *)copy.pointer);
}

__global__ void useNull(int *array) {
  array[threadIdx.x] = 1; // nullPointer: bad-pointer
}
CASE(nullPointer) {
  Zeros array(32);
  useNull<<<1, 32>>>(mended ? array.pointer : nullptr);
}

/// Launches `kernel` on 64 new integers, of which the first `zeroed` are set.
void withNewMemory(void (*kernel)(int *), int zeroed) {
  int *array;
  cudaMalloc(&array, 64 * sizeof(int));
  cudaMemset(array, 0, zeroed * sizeof(int));
  kernel<<<1, 32>>>(array);
  cudaFree(array);
}

__global__ void accumulate(int *sums) {
  sums[threadIdx.x] += 1; // neverZeroed: uninitialized
}
CASE(neverZeroed) { withNewMemory(accumulate, mended ? 32 : 0); }

__global__ void copyHalf(int *array) {
  array[32 + threadIdx.x] = array[threadIdx.x]; // partlyZeroed: uninitialized
}
CASE(partlyZeroed) { withNewMemory(copyHalf, mended ? 32 : 8); }

__global__ void count(int *counter) {
  atomicAdd(counter, 1); // counterNeverZeroed: uninitialized
}
CASE(counterNeverZeroed) { withNewMemory(count, mended); }

KERNEL_CASE(sharedNeverZeroed, 2, 32) {
  __shared__ int bins[32];
  if (mended || blockIdx.x == 0)
    bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[data[threadIdx.x]], 1); // sharedNeverZeroed: uninitialized
}

KERNEL_CASE(sharedHalo, 1, 32) {
  __shared__ int tile[33];
  tile[threadIdx.x] = data[threadIdx.x];
  if (mended && threadIdx.x == 0)
    tile[32] = 0;
  __syncthreads();
  data[threadIdx.x] = tile[threadIdx.x + 1]; // sharedHalo: uninitialized
}

struct Padded {
  char tag;
  double value;
  int count;
};
KERNEL_CASE(fieldButNotPadding, 1, 1) {
  __shared__ Padded items[2];
  Padded &item = items[data[0]];
  item.tag = 1;
  item.value = 2;
  if (mended)
    item.count = 3;
  __syncthreads();
  Padded copy = item; // fieldButNotPadding: uninitialized
  copy.count += 1;
  *(Padded *)(data + 16) = copy;
}
