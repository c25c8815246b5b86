// Many buggy programs in one executable. `PROGRAM NAME` runs one, and `PROGRAM NAME mended` its twin.
#pragma once

#include <stdio.h>
#include <string.h>

struct Case {
  static inline Case *last = nullptr;
  Case(const char *name, void (*buggy)(), void (*mended)())
      : name(name), buggy(buggy), mended(mended), previous(last) {
    last = this;
  }
  const char *name;
  void (*buggy)(), (*mended)();
  Case *previous;
};

#define CASE(name)                                                                                 \
  template <bool mended> void name##Case();                                                        \
  Case name##Entry(#name, name##Case<false>, name##Case<true>);                                    \
  template <bool mended> void name##Case()

/// A case that is one kernel, whose argument `data` is 1024 zeros.
#define KERNEL_CASE(name, ...)                                                                     \
  template <bool mended> __global__ void name(int *data);                                          \
  CASE(name) {                                                                                     \
    Zeros data(1024);                                                                              \
    name<mended><<<__VA_ARGS__>>>(data);                                                           \
  }                                                                                                \
  template <bool mended> __global__ void name(int *data)

struct Zeros {
  explicit Zeros(size_t count) {
    cudaMalloc(&pointer, count * sizeof(int));
    cudaMemset(pointer, 0, count * sizeof(int));
    cudaDeviceSynchronize();
  }
  Zeros(const Zeros &) = delete;
  ~Zeros() { cudaFree(pointer); }
  operator int *() const { return pointer; }
  int *pointer = nullptr;
};

struct Stream {
  explicit Stream(unsigned flags = cudaStreamDefault) { cudaStreamCreateWithFlags(&handle, flags); }
  Stream(const Stream &) = delete;
  ~Stream() { cudaStreamDestroy(handle); }
  operator cudaStream_t() const { return handle; }
  cudaStream_t handle = nullptr;
};

// NOLINTNEXTLINE(misc-definitions-in-headers): each program includes this once.
int main(int argc, char **argv) {
  for (Case *each = Case::last; each && argc > 1; each = each->previous)
    if (strcmp(each->name, argv[1]) == 0) {
      (argc > 2 ? each->mended : each->buggy)();
      cudaDeviceSynchronize();
      return 0;
    }
  puts("usage: PROGRAM CASE [mended]");
  return 2;
}
