// What waits for what: streams, the legacy default stream, events and host callbacks.
// on purpose: failed-call
#include "runtime.h"

#include <pthread.h>

__global__ void awaitFlag(volatile int *flag) {
  while (!*flag) {
  }
}

static void defaultStreamWaitsForBlockingStreams() {
  cudaStream_t first = newStream(), second = newStream(), apart = newStream(cudaStreamNonBlocking);
  int *order = pinned<int>();
  Gate gate(first);
  append<<<1, 1, 0, first>>>(order, 2);
  append<<<1, 1>>>(order, 3);
  append<<<1, 1, 0, second>>>(order, 4);
  append<<<1, 1, 0, apart>>>(order, 1);
  CHECK_CUDA(cudaStreamSynchronize(apart));
  CHECK_EQ(cudaStreamQuery(second), cudaErrorNotReady);
  CHECK_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  CHECK_CUDA(cudaGetLastError());
  CHECK_CUDA(cudaStreamDestroy(first));
  gate.open();
  CHECK_CUDA(cudaStreamSynchronize(second));
  CHECK_EQ(*order, 1234);
}

static void eventsOrderStreams() {
  cudaStream_t first = newStream(), second = newStream();
  cudaEvent_t start = newEvent(), end = newEvent(), untimed = newEvent(cudaEventDisableTiming);
  int *order = pinned<int>();
  float elapsed = -1;
  CHECK_CUDA(cudaEventQuery(end));
  CHECK_CUDA(cudaStreamWaitEvent(second, end));
  CHECK_FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&elapsed, start, end));

  CHECK_CUDA(cudaEventRecord(start, first));
  CHECK_CUDA(cudaEventRecord(untimed, first));
  Gate gate(first);
  append<<<1, 1, 0, first>>>(order, 1);
  CHECK_CUDA(cudaEventRecord(end, first));
  CHECK_CUDA(cudaStreamWaitEvent(second, end));
  append<<<1, 1, 0, second>>>(order, 2);
  CHECK_EQ(cudaEventQuery(end), cudaErrorNotReady);
  CHECK_EQ(cudaEventElapsedTime(&elapsed, start, end), cudaErrorNotReady);
  CHECK_CUDA(cudaGetLastError());
  gate.open();
  CHECK_CUDA(cudaStreamSynchronize(second));
  CHECK_EQ(*order, 12);
  CHECK_CUDA(cudaEventElapsedTime(&elapsed, start, end));
  CHECK(elapsed > 0);
  CHECK_FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&elapsed, untimed, end));
  CHECK_FAILS(cudaErrorInvalidResourceHandle, cudaEventRecord(nullptr));
  CHECK_INVALID(cudaEventCreateWithFlags(&end, cudaEventInterprocess));
}

static void copiesReadPageableMemoryAtOnce() {
  cudaStream_t stream = newStream();
  int *device = nullptr, *source = pinned<int>(), pageable = 1, back[2] = {};
  CHECK_CUDA(cudaMalloc(&device, 8));
  Gate gate(stream);
  CHECK_CUDA(cudaMemcpyAsync(device, &pageable, 4, cudaMemcpyHostToDevice, stream));
  CHECK_CUDA(cudaMemcpyAsync(device + 1, source, 4, cudaMemcpyHostToDevice, stream));
  pageable = *source = 2;
  gate.open();
  CHECK_CUDA(cudaMemcpyAsync(back, device, 8, cudaMemcpyDeviceToHost, stream));
  CHECK(back[0] == 1 && back[1] == 2);
  CHECK_CUDA(cudaFree(device));
}

static void kernelsRunBesideTheHost() {
  volatile int *flag = pinned<int>();
  awaitFlag<<<1, 1>>>(flag);
  CHECK_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  *flag = 1;
  CHECK_LAUNCH();

  append<<<1, 1>>>(const_cast<int *>(flag), 2);
  while (*flag != 12) {
  }
}

static void callbacksRunInOrderOnAnotherThread() {
  struct Seen {
    int *order;
    pthread_t thread;
    cudaError_t allocation;
  } seen{pinned<int>()};
  auto callback = [](cudaStream_t, cudaError_t status, void *data) {
    Seen &seen = *static_cast<Seen *>(data);
    void *memory = nullptr;
    *seen.order = (*seen.order * 10) + 2 + status;
    seen.thread = pthread_self();
    seen.allocation = cudaMalloc(&memory, 4);
  };
  append<<<1, 1>>>(seen.order, 1);
  CHECK_CUDA(cudaStreamAddCallback(nullptr, callback, &seen, 0));
  append<<<1, 1>>>(seen.order, 3);
  CHECK_LAUNCH();
  CHECK_EQ(*seen.order, 123);
  CHECK(!pthread_equal(seen.thread, pthread_self()));
  CHECK_EQ(seen.allocation, cudaErrorNotPermitted);
  CHECK_INVALID(cudaStreamAddCallback(nullptr, callback, &seen, 1));
}

static void streamsDescribeThemselves() {
  int least = 0, greatest = 0, priority = 0;
  unsigned flags = 0;
  cudaStream_t stream = nullptr;
  CHECK_CUDA(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  CHECK_CUDA(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  CHECK_CUDA(cudaStreamGetPriority(stream, &priority));
  CHECK(priority == greatest && greatest < least);
  CHECK_CUDA(cudaStreamGetFlags(stream, &flags));
  CHECK_EQ(flags, unsigned(cudaStreamNonBlocking));
  CHECK_INVALID(cudaStreamCreateWithFlags(&stream, 2));
  CHECK_FAILS(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
}

static void *useOwnStream(void *result) {
  for (int round = 0; round < 200; ++round) {
    int *number = nullptr;
    CHECK_CUDA(cudaMallocAsync(&number, 4, cudaStreamPerThread));
    CHECK_CUDA(cudaMemsetAsync(number, 0, 4, cudaStreamPerThread));
    for (int digit = 1; digit <= 4; ++digit)
      append<<<1, 1, 0, cudaStreamPerThread>>>(number, digit);
    CHECK_CUDA(cudaMemcpyAsync(result, number, 4, cudaMemcpyDeviceToHost, cudaStreamPerThread));
    CHECK_CUDA(cudaFreeAsync(number, cudaStreamPerThread));
    CHECK_EQ(*static_cast<int *>(result), 1234);
  }
  CHECK_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
  return nullptr;
}

static void threadsKeepTheirOwnStreamAndError() {
  pthread_t threads[4];
  int results[4];
  for (int index = 0; index < 4; ++index)
    CHECK_EQ(pthread_create(&threads[index], nullptr, useOwnStream, &results[index]), 0);
  for (pthread_t thread : threads)
    pthread_join(thread, nullptr);
  CHECK_LAUNCH();
}

int main() {
  defaultStreamWaitsForBlockingStreams();
  eventsOrderStreams();
  copiesReadPageableMemoryAtOnce();
  kernelsRunBesideTheHost();
  callbacksRunInOrderOnAnotherThread();
  streamsDescribeThemselves();
  threadsKeepTheirOwnStreamAndError();
}
