// Checks for the host side of whole-program tests. A failure prints where and why, and exits 1.
// Only standard C++ and the CUDA runtime are used, so a test can be tried under nvcc as well.
#pragma once

#include <cuda_runtime.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

namespace check {

inline void print(bool value) { fputs(value ? "true" : "false", stderr); }
inline void print(float value) { fprintf(stderr, "%.9g", value); }
inline void print(double value) { fprintf(stderr, "%.17g", value); }
inline void print(cudaError_t value) { fputs(cudaGetErrorName(value), stderr); }
inline void print(decltype(nullptr)) { fputs("nullptr", stderr); }
template <class T> void print(T *value) { fprintf(stderr, "%p", (const void *)value); }
template <class T> void print(const T &value) {
  fprintf(stderr, "%lld (0x%llx)", (long long)value, (unsigned long long)value);
}

inline void that(bool holds, const char *text, const char *file, int line) {
  if (holds)
    return;
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
  exit(1);
}

template <class A, class B>
void compared(bool holds, const A &actual, const B &expected, const char *text, const char *file,
              int line) {
  if (holds)
    return;
  fprintf(stderr, "%s:%d: failed: %s\n    actual: ", file, line, text);
  print(actual);
  fputs("\n  expected: ", stderr);
  print(expected);
  fputs("\n", stderr);
  exit(1);
}

template <class A, class B>
void equal(const A actual, const B expected, const char *text, const char *file, int line) {
  compared(actual == expected, actual, expected, text, file, line);
}

inline void near(double actual, double expected, double tolerance, const char *text,
                 const char *file, int line) {
  compared(fabs(actual - expected) <= tolerance, actual, expected, text, file, line);
}

} // namespace check

#define CHECK(...) check::that(bool(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/// For numbers, enumerations and pointers.
#define CHECK_EQ(actual, expected)                                                                 \
  check::equal((actual), (expected), #actual " == " #expected, __FILE__, __LINE__)

#define CHECK_NEAR(actual, expected, tolerance)                                                    \
  check::near((actual), (expected), (tolerance), #actual " near " #expected, __FILE__, __LINE__)

#define CHECK_CUDA(...) check::equal((__VA_ARGS__), cudaSuccess, #__VA_ARGS__, __FILE__, __LINE__)

/// After a launch: it was accepted, and the kernel ran to its end.
#define CHECK_LAUNCH() (CHECK_CUDA(cudaGetLastError()), CHECK_CUDA(cudaDeviceSynchronize()))
