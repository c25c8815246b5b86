// Mistakes of host code: failed calls, bad copies and frees, and work that is not waited for.
// RUN: %warpcc --check -arch=sm_90 %s -o %t
// RUN: %python %S/Inputs/score.py %s %t

#include "Inputs/cases.h"

#include <stdlib.h>

__global__ void nothing() {}

CASE(outOfMemory) {
  void *huge = nullptr;
  cudaMalloc(&huge, mended ? 64 : size_t{1} << 50); // outOfMemory: failed-call
  cudaFree(huge);
}

CASE(tooManyThreads) {
  nothing<<<1, mended ? dim3(32, 32) : dim3(64, 64)>>>(); // tooManyThreads: failed-call
}

CASE(noBlocks) {
  int n = 100;
  nothing<<<(mended ? n + 255 : n) / 256, 256>>>(); // noBlocks: failed-call
}

CASE(tooMuchShared) {
  if (mended)
    cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  nothing<<<1, 1, 65536>>>(); // tooMuchShared: failed-call
}

CASE(noSuchDevice) {
  cudaSetDevice(mended ? 0 : 99); // noSuchDevice: failed-call
}

CASE(copyPastEnd) {
  int onHost[32] = {};
  Zeros array(mended ? 32 : 8);
  cudaMemcpy(array, onHost, sizeof onHost, cudaMemcpyHostToDevice); // copyPastEnd: out-of-bounds
}

CASE(fillPastEnd) {
  Zeros array(8);
  cudaMemset(array + !mended, 0, 8 * sizeof(int)); // fillPastEnd: out-of-bounds
}

__constant__ int coefficients[4];
CASE(symbolPastEnd) {
  int onHost[8] = {};
  cudaMemcpyToSymbol(coefficients, onHost, mended ? 16 : 32); // symbolPastEnd: out-of-bounds
}

CASE(wrongDirection) {
  int onHost[8];
  Zeros array(8);
  cudaMemcpyKind direction = mended ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
  cudaMemcpy(onHost, array, sizeof onHost, direction); // wrongDirection: bad-pointer
}

CASE(copyAfterFree) {
  int onHost = 0, *array;
  cudaMalloc(&array, 4);
  if (!mended)
    cudaFree(array);
  cudaMemcpy(array, &onHost, 4, cudaMemcpyHostToDevice); // copyAfterFree: use-after-free
  if (mended)
    cudaFree(array);
}

CASE(copyOfNothing) {
  int onHost[8] = {}, *array;
  cudaMalloc(&array, sizeof onHost);
  if (mended)
    cudaMemset(array, 0, sizeof onHost);
  cudaMemcpy(onHost, array, sizeof onHost, cudaMemcpyDeviceToHost); // copyOfNothing: uninitialized
  cudaFree(array);
}

CASE(doubleFree) {
  void *array;
  cudaMalloc(&array, 64);
  cudaFree(array);
  cudaFree(mended ? nullptr : array); // doubleFree: bad-free
}

CASE(freeInside) {
  Zeros array(16);
  cudaFree(mended ? nullptr : array + 4); // freeInside: bad-free
}

CASE(freeOfMalloc) {
  void *onHost = malloc(64);
  if (!mended)
    cudaFree(onHost); // freeOfMalloc: bad-free
  free(onHost);
}

CASE(neverFreed) {
  void *array;
  cudaMalloc(&array, 64); // neverFreed: leak
  if (mended)
    cudaFree(array);
}

CASE(devicePointerOnHost) {
  Zeros array(4);
  int first;
  if (mended)
    cudaMemcpy(&first, array, sizeof first, cudaMemcpyDeviceToHost);
  else
    first = array[0]; // devicePointerOnHost: bad-pointer
  printf("%d\n", first);
}

CASE(managedPastEnd) {
  int *array;
  cudaMallocManaged(&array, mended ? 16 * sizeof(int) : 16);
  for (int i = 0; i < 16; ++i)
    array[i] = i; // managedPastEnd: out-of-bounds
  cudaFree(array);
}

__global__ void answer(int *result) {
  *result = 42; // managedNotAwaited: race
}
CASE(managedNotAwaited) {
  int *result;
  cudaMallocManaged(&result, sizeof(int));
  answer<<<1, 1>>>(result);
  if (mended)
    cudaDeviceSynchronize();
  printf("%d\n", *result); // managedNotAwaited: race
  cudaFree(result);
}

CASE(pinnedReused) {
  Zeros array(1);
  int *staging;
  cudaMallocHost(&staging, 4);
  *staging = 1;
  cudaMemcpyAsync(array, staging, 4, cudaMemcpyHostToDevice); // pinnedReused: race
  if (mended)
    cudaStreamSynchronize(nullptr);
  *staging = 2; // pinnedReused: race
  cudaFreeHost(staging);
}

__global__ void produce(int *data) {
  data[threadIdx.x] = 1; // twoStreams: race
}
__global__ void consume(int *data) {
  data[32 + threadIdx.x] = data[threadIdx.x]; // twoStreams: race
}
CASE(twoStreams) {
  Zeros data(64);
  Stream first, second;
  cudaEvent_t produced;
  cudaEventCreate(&produced);
  produce<<<1, 32, 0, first>>>(data);
  cudaEventRecord(produced, first);
  if (mended)
    cudaStreamWaitEvent(second, produced);
  consume<<<1, 32, 0, second>>>(data);
  cudaEventDestroy(produced);
}

__global__ void compute(int *data) {
  data[0] = 1; // nonBlockingStream: race
}
CASE(nonBlockingStream) {
  Zeros data(1);
  Stream stream(mended ? cudaStreamDefault : cudaStreamNonBlocking);
  int result;
  compute<<<1, 1, 0, stream>>>(data);
  cudaMemcpy(&result, data, 4, cudaMemcpyDeviceToHost); // nonBlockingStream: race
}

__global__ void update(int *data) {
  data[0] += 1; // eventTooEarly: race
}
CASE(eventTooEarly) {
  Zeros data(1);
  Stream first, second;
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done, first);
  update<<<1, 1, 0, first>>>(data);
  if (mended)
    cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done);
  cudaMemsetAsync(data, 0, 4, second); // eventTooEarly: race
  cudaEventDestroy(done);
}

__global__ void step(int *data) {
  data[0] += 1; // graphWithoutEdge: race
}
CASE(graphWithoutEdge) {
  Zeros data(1);
  void *arguments[] = {&data.pointer};
  cudaKernelNodeParams params{(void *)step, 1, 1, 0, arguments, nullptr};
  cudaGraph_t graph;
  cudaGraphNode_t first, second;
  cudaGraphExec_t executable;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&first, graph, nullptr, 0, &params);
  cudaGraphAddKernelNode(&second, graph, &first, mended, &params);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, nullptr);
  cudaGraphLaunch(executable, nullptr);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}
