// Lax C++ that nvcc builds has the meaning that it has there.
//
// RUN: split-file --leading-lines %s %t
// RUN: g++ -w -c %t/other.cpp -o %t/other.o
// RUN: %warpcc --cpu %t/main.cu %t/other.o -o %t/program 2>&1 | count 0
// RUN: %t/program | FileCheck %s
// RUN: %warpcc -c %t/main.cu -o %t.o 2>&1 | count 0
// RUN: not %warpcc -c %t/used.cu -o %t.o 2>&1 | FileCheck %s --check-prefix=USED --implicit-check-not=error:

// clang-format off
//--- counter.h
#ifndef __CUDACC__
#define __host__
#define __device__
#endif
typedef struct {
  int count = 1;
  __host__ __device__ int next() { return ++count; }
  __host__ __device__ int skip() { return next(), next(); }
  struct Inner { int get() { return 5; } } inner;
} Counter;
int fromGcc(Counter counter);

//--- other.cpp
#include "counter.h"
int fromGcc(Counter counter) { return counter.next() + counter.inner.get(); }

//--- templates.h
__device__ int pair(int, int);
template <class T> struct Box {
  T value;
  __device__ T get() const {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(T) == 1) { asm("mov.b32 %0, %2;" :: "r"(1)); }
#endif
    return value;
  }
#ifdef __CUDA_ARCH__
  __device__ T absent() const { using ::arg; return arg(value); }
  __device__ T mistyped() const { return this->valeu; }
  __device__ void miscounted() { asm("mov.b32 %0, %2;" : "=r"(value) : "r"(1)); }
  __device__ T miscalled() const { return [] { return pair(1); }(); }
#endif
};

//--- library.h
#pragma GCC system_header
template <class T> struct [[deprecated]] Old {};
template <class T> struct Adaptor : Old<T> {};

//--- main.cu
#include "library.h"
#include "counter.h"
#include "templates.h"
#include <cstdio>

enum Side { left, right };
enum Sign { minus = -1, plus };
template <class Enumeration, Enumeration value> struct Constant { static const int is = value; };
struct { int twice(int n) { return 2 * n; } } unnamed;

__global__ void describe(Counter counter, Box<int> box) {
  if (blockIdx.y == 2 && threadIdx.y == 4 && blockIdx.x + threadIdx.x == 0)
    printf("%u %u %u %u, %d, %d\n", gridDim.x, gridDim.y, blockDim.x, blockDim.y, counter.skip(), box.get());
}

template <class S> __global__ void reveal(S secret);
template <class S> __device__ int peek(S secret);
template <class T> class Secret : Adaptor<T> {
  template <class S> friend void ::reveal(S);
  template <class S> friend int peek(S);
  T code = 6;
};
template <class S> __device__ int peek(S secret) { return secret.code; }
template <class S> __global__ void reveal(S secret) { printf("%d %d\n", secret.code, peek(secret)); }

main() {
  typedef struct { int get() { return 9; } } Local;
  int rows[] = {3, 5};
  // CHECK: 2 3 4 5, 3, 7
  describe<<<{2, 3}, {4, unsigned{5}}>>>({}, {7});
  // CHECK-NEXT: 1 3 1 5, 3, 8
  describe<<<dim3{1, unsigned(rows[0])}, {1, unsigned(rows[1])}, 0>>>({}, {8});
  // CHECK-NEXT: 6 6
  reveal<<<1, 1>>>(Secret<int>());
  cudaDeviceSynchronize();
  // CHECK-NEXT: 7 -9, 7, 9, 4
  printf("%d %d, %d, %d, %d\n", Constant<Side, Side(7)>::is, Constant<Sign, Sign(-9)>::is,
         fromGcc({}), Local().get(), unnamed.twice(2));
}

//--- used.cu
#include "templates.h"
#ifdef __CUDA_ARCH__
// USED: templates.h:{{.*}}: error: no member named 'valeu' in 'Box<T>'
// USED: used.cu:[[#@LINE+5]]:{{.*}}: note: in instantiation of member function 'Box<int>::mistyped'
// USED: templates.h:{{.*}}: error: no matching function for call to 'pair'
// USED: used.cu:[[#@LINE+3]]:{{.*}}: note: in instantiation of member function 'Box<int>::miscalled'
// USED: templates.h:{{.*}}: note: candidate function not viable: requires 2 arguments

__global__ void use(Box<int> *box) { box->value = box->mistyped() + box->miscalled(); }
// USED: templates.h:{{.*}}: error: invalid operand number in inline asm string
__global__ void narrow(Box<char> *box) { box->value = box->get(); }
#endif
