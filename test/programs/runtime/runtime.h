// Shared by the tests of the runtime API.
#pragma once

#include "check.h"
#include "free_at_exit.h"

/// The call fails with `code`, which is then the thread's last error, once.
#define CHECK_FAILS(code, ...)                                                                     \
  (check::equal((__VA_ARGS__), code, #__VA_ARGS__, __FILE__, __LINE__),                            \
   CHECK_EQ(cudaGetLastError(), code))

#define CHECK_INVALID(...) CHECK_FAILS(cudaErrorInvalidValue, __VA_ARGS__)

/// Zeros that both the host and kernels can use.
template <class T> T *pinned(size_t count = 1) {
  T *values = nullptr;
  CHECK_CUDA(cudaMallocHost(&values, count * sizeof(T)));
  for (size_t index = 0; index < count; ++index)
    values[index] = T();
  return freeAtExit(values);
}

inline cudaStream_t newStream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  CHECK_CUDA(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline cudaEvent_t newEvent(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  CHECK_CUDA(cudaEventCreateWithFlags(&event, flags));
  return event;
}

/// Appends a decimal digit, so that the result spells the order in which kernels ran.
static __global__ void append(int *number, int digit) { *number = (*number * 10) + digit; }

/// Holds a stream's work back until it is opened.
class Gate {
public:
  explicit Gate(cudaStream_t stream) {
    // A GPU loads a kernel at its first use, and may wait for running work to do so.
    cudaFuncAttributes attributes;
    CHECK_CUDA(cudaFuncGetAttributes(&attributes, append));
    auto wait = [](void *flag) {
      while (!__atomic_load_n(static_cast<int *>(flag), __ATOMIC_ACQUIRE)) {
      }
    };
    CHECK_CUDA(cudaLaunchHostFunc(stream, wait, isOpen));
  }
  void open() { __atomic_store_n(isOpen, 1, __ATOMIC_RELEASE); }

private:
  int *isOpen = pinned<int>();
};
