// The words in which the claims of `warpcc doc` are tested. test/tools/doc/Inputs/audit.py reads
// these programs, and fails if a note claims something that they do not try.
//
// A claim that fails is printed and the program goes on, so that one run on a GPU shows them all.
#pragma once

#include "../free_at_exit.h"

#include <cuda_runtime.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

inline int failures = 0;

inline void expect(long long actual, long long expected, const char *text, int line) {
  if (actual != expected)
    fprintf(stderr, "line %d: %s gave %lld, not %lld\n", line, text, actual, expected);
  failures += actual != expected;
}

#define HOLDS(...) expect(bool(__VA_ARGS__), true, #__VA_ARGS__, __LINE__)
#define WORKS(...) expect((__VA_ARGS__), 0, #__VA_ARGS__, __LINE__)
#define FAILS(error, ...) (expect((__VA_ARGS__), error, #__VA_ARGS__, __LINE__), cudaGetLastError())

/// Holds a stream until it is opened or its patience runs out.
class Gate {
public:
  explicit Gate(cudaStream_t stream, int milliseconds = 3000)
      : stream(stream), patience(milliseconds) {
    WORKS(cudaLaunchHostFunc(stream, hold, this));
  }
  ~Gate() {
    open();
    WORKS(cudaStreamSynchronize(stream));
  }
  void open() { __atomic_store_n(&isOpen, true, __ATOMIC_SEQ_CST); }
  bool isHolding() const { return !__atomic_load_n(&hasEnded, __ATOMIC_SEQ_CST); }

private:
  static void hold(void *data) {
    Gate &gate = *static_cast<Gate *>(data);
    while (!__atomic_load_n(&gate.isOpen, __ATOMIC_SEQ_CST) && gate.patience-- > 0)
      usleep(1000);
    __atomic_store_n(&gate.hasEnded, true, __ATOMIC_SEQ_CST);
  }

  cudaStream_t stream;
  int patience;
  bool isOpen = false, hasEnded = false;
};

/// The call returns only when earlier work in the stream is over.
#define WAITS(stream, ...)                                                                         \
  do {                                                                                             \
    Gate gate(stream, 20);                                                                         \
    WORKS(__VA_ARGS__);                                                                            \
    expect(gate.isHolding(), false, "not waiting in " #__VA_ARGS__, __LINE__);                     \
  } while (0)

/// The call returns while the stream is still busy.
#define PASSES(stream, ...)                                                                        \
  do {                                                                                             \
    Gate gate(stream);                                                                             \
    WORKS(__VA_ARGS__);                                                                            \
    expect(gate.isHolding(), true, "not waiting in " #__VA_ARGS__, __LINE__);                      \
  } while (0)

/// For claims that end the use of the device. Call it before this process has started CUDA.
template <class Claims> void inChildProcess(Claims claims) {
  if (fork() == 0) {
    failures = 0;
    claims();
    _exit(failures);
  }
  int status = 0;
  wait(&status);
  WORKS(status);
}

template <class T> T *managed(size_t count) {
  T *memory = nullptr;
  WORKS(cudaMallocManaged(&memory, count * sizeof(T)));
  for (size_t i = 0; i < count; ++i)
    memory[i] = {};
  return freeAtExit(memory);
}
