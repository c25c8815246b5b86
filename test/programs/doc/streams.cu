// on purpose: failed-call
#include "claims.h"

__global__ void add(int *to, int value) { *to += value; }

void creation(cudaStream_t busy) {
  cudaStream_t stream = nullptr;
  int least = 0, greatest = 0, priority = 0;
  FAILS(cudaErrorInvalidValue, cudaStreamCreate(nullptr));
  FAILS(cudaErrorInvalidValue, cudaStreamCreateWithFlags(&stream, 64));
  FAILS(cudaErrorInvalidValue, cudaStreamCreateWithPriority(&stream, 64, 0));
  FAILS(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
  PASSES(busy, cudaStreamCreate(&stream));
  PASSES(busy, cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  PASSES(busy, cudaStreamCreateWithPriority(&stream, 0, -1000));
  WORKS(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  WORKS(cudaStreamGetPriority(stream, &priority));
  HOLDS(priority == greatest && greatest <= least);
}

void order(cudaStream_t stream, int *x) {
  cudaStream_t apart = nullptr, doomed = nullptr;
  WORKS(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
  WORKS(cudaStreamCreate(&doomed));
  WAITS(stream, cudaStreamSynchronize(stream));
  WAITS(apart, cudaDeviceSynchronize());
  PASSES(stream, cudaStreamSynchronize(apart));
  PASSES(apart, cudaStreamSynchronize(nullptr));
  PASSES(apart, cudaStreamQuery(stream));
  // A blocking stream and the default stream wait for each other.
  WAITS(nullptr, (add<<<1, 1, 0, stream>>>(x, 1), cudaStreamSynchronize(stream)));
  WAITS(stream, (add<<<1, 1>>>(x, 1), cudaStreamSynchronize(nullptr)));
  {
    Gate gate(stream);
    FAILS(cudaErrorNotReady, cudaStreamQuery(stream));
    HOLDS(cudaStreamQuery(stream) != cudaSuccess && cudaGetLastError() == cudaSuccess);
  }

  *x = 0;
  PASSES(nullptr, (add<<<1, 1, 0, doomed>>>(x, 5), cudaStreamDestroy(doomed)));
  auto twice = [](void *value) { *static_cast<int *>(value) *= 2; };
  WORKS(cudaDeviceSynchronize());
  add<<<1, 1, 0, stream>>>(x, 1);
  PASSES(stream, cudaLaunchHostFunc(stream, twice, x));
  HOLDS(*x == 12);
  FAILS(cudaErrorInvalidValue, cudaLaunchHostFunc(stream, nullptr, x));
}

void events(cudaStream_t stream) {
  cudaEvent_t start = nullptr, stop = nullptr, untimed = nullptr;
  cudaStream_t other = nullptr;
  float time = -1;
  WORKS(cudaStreamCreate(&other));
  WORKS(cudaEventCreate(&start));
  PASSES(stream, cudaEventCreate(&stop));
  PASSES(stream, cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  FAILS(cudaErrorInvalidValue, cudaEventCreate(nullptr));
  FAILS(cudaErrorInvalidValue, cudaEventCreateWithFlags(&untimed, cudaEventInterprocess));
  FAILS(cudaErrorInvalidValue, cudaEventCreateWithFlags(&untimed, 64));
  WORKS(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));

  // Never recorded.
  PASSES(stream, cudaEventQuery(start));
  PASSES(stream, cudaEventSynchronize(start));
  PASSES(stream, (cudaStreamWaitEvent(other, start), cudaStreamSynchronize(other)));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&time, start, stop));

  PASSES(stream, cudaEventRecord(start, stream));
  {
    Gate gate(stream);
    WORKS(cudaEventRecord(stop, stream));
    FAILS(cudaErrorNotReady, cudaEventQuery(stop));
    HOLDS(cudaEventQuery(stop) != cudaSuccess && cudaGetLastError() == cudaSuccess);
    FAILS(cudaErrorNotReady, cudaEventElapsedTime(&time, start, stop));
  }
  PASSES(stream, cudaEventElapsedTime(&time, start, stop));
  HOLDS(time >= 0);
  WAITS(stream, (cudaEventRecord(stop, stream), cudaEventSynchronize(stop)));
  PASSES(stream, (cudaEventRecord(untimed, stream), cudaStreamWaitEvent(other, untimed)));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&time, start, untimed));
  FAILS(cudaErrorInvalidValue, cudaEventElapsedTime(nullptr, start, stop));
  // The wait outlasts both a new record and the event itself.
  WAITS(stream,
        (cudaEventRecord(untimed, stream), cudaStreamWaitEvent(other, untimed),
         cudaEventRecord(untimed, other), cudaEventDestroy(untimed), cudaStreamSynchronize(other)));
  PASSES(stream, (cudaEventRecord(stop, stream), cudaEventDestroy(stop)));

  FAILS(cudaErrorInvalidResourceHandle, cudaEventRecord(nullptr, stream));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventQuery(nullptr));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventSynchronize(nullptr));
  FAILS(cudaErrorInvalidResourceHandle, cudaStreamWaitEvent(stream, nullptr));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventDestroy(nullptr));
}

void graphs(cudaStream_t stream, int *x) {
  constexpr auto mode = cudaStreamCaptureModeGlobal;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaStream_t other = nullptr;
  cudaEvent_t fork = nullptr;
  WORKS(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  WORKS(cudaEventCreate(&fork));
  FAILS(cudaErrorStreamCaptureUnsupported, cudaStreamBeginCapture(nullptr, mode));
  FAILS(cudaErrorIllegalState, cudaStreamEndCapture(stream, &graph));
  FAILS(cudaErrorInvalidValue, cudaGraphInstantiate(&runnable, nullptr));
  FAILS(cudaErrorInvalidValue, cudaGraphLaunch(nullptr, stream));

  *x = 0;
  PASSES(other, (cudaStreamBeginCapture(stream, mode), add<<<1, 1, 0, stream>>>(x, 3),
                 cudaStreamEndCapture(stream, &graph)));
  WORKS(cudaGraphInstantiate(&runnable, graph));
  WORKS(cudaGraphDestroy(graph));
  WORKS(cudaDeviceSynchronize());
  HOLDS(*x == 0);
  WORKS(cudaGraphLaunch(runnable, stream));
  PASSES(stream, cudaGraphLaunch(runnable, stream));
  HOLDS(*x == 6);

  WORKS(cudaStreamBeginCapture(stream, mode));
  FAILS(cudaErrorIllegalState, cudaStreamBeginCapture(stream, mode));
  FAILS(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(stream));
  FAILS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph));
  HOLDS(graph == nullptr);

  WORKS(cudaStreamBeginCapture(stream, mode));
  FAILS(cudaErrorStreamCaptureUnsupported, cudaDeviceSynchronize());
  FAILS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph));

  WORKS(cudaStreamBeginCapture(stream, mode));
  WORKS(cudaEventRecord(fork, stream));
  WORKS(cudaStreamWaitEvent(other, fork));
  add<<<1, 1, 0, other>>>(x, 1);
  FAILS(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(stream, &graph));
}

int main() {
  int *x = nullptr;
  cudaStream_t stream = nullptr;
  WORKS(cudaStreamCreate(&stream));
  WORKS(cudaMallocHost(&x, sizeof *x));
  // A kernel's first launch loads it, which may wait.
  add<<<1, 1>>>(x, 1);
  creation(stream);
  order(stream, x);
  events(stream);
  graphs(stream, x);
  WORKS(cudaFreeHost(x));
  return failures;
}
