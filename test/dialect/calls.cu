// Calls, and mentions of functions, that nvcc accepts and Clang alone would not.
//
// RUN: %warpcc -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WARNS --implicit-check-not=warning:
// RUN: %warpcc --cpu -w %s -o %t
// RUN: %t | FileCheck %s
// RUN: not --crash %t call 2>&1 | FileCheck %s --check-prefix=STOPS

#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <string>

const int tiles = ceil(100 / 32.0), whole = std::ceil(7), below = std::ceil(-2.5f);
const long distance = labs(3 - 8) + abs(-tiles) + std::abs(-1LL);

template <int Count> __global__ void constants(float unknown) {
  __shared__ int slots[tiles + abs(Count)];
  printf("%d %d %d %ld %zu %g\n", tiles, whole, below, distance, sizeof slots, ceil(unknown));
}

int pick(void *) { return 1; }
int pick(...) { return 2; }

struct Traced {
  Traced() = default;
  Traced(const Traced &other) : value(other.value + 1) {}
  ~Traced() { printf("drop %d\n", value); }
  int value = 0;
};

int valueAfter(int count, ...) {
  va_list rest;
  va_start(rest, count);
  int value = va_arg(rest, Traced *)->value;
  va_end(rest);
  return value;
}

struct Sink {
  explicit Sink(int, ...) {}
  void operator()(int, ...) const {}
};

void misprint(const std::string &name) {
  // WARNS: calls.cu:[[#@LINE+1]]:18: warning: cannot pass non-trivial object of type
  printf("%s\n", name);
}

__device__ int twice(int value) { return 2 * value; }
template <class T> __device__ T thrice(T value) { return 3 * value; }

int main(int count, char **) {
  // CHECK: 4 7 -2 10 24 2
  constants<-2><<<1, 1>>>(1.5f);
  cudaDeviceSynchronize();
  // CHECK-NEXT: 2
  printf("%d\n", pick(abs(0)));

  // CHECK-NEXT: copy 1
  // CHECK-COUNT-3: drop 1
  Traced traced;
  printf("copy %d\n", valueAfter(1, traced));
  Sink(1, traced)(2, traced);

  int (*const functions[])(int) = {twice, &thrice<int>};
  // CHECK-NEXT: distinct
  puts(functions[0] && functions[0] != functions[1] ? "distinct" : "same");
  // STOPS: twice: {{.*}}the host calls no __device__ function
  return count > 1 ? functions[count - 2](1) : 0;
}
