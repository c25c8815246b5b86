// flags: -O3 -arch=sm_90 --extended-lambda
// A class with a copy constructor and a destructor reaches a kernel as a copy of its bytes, and a
// lambda that encloses a device lambda may have another number on each side.
#include "check.h"

struct alignas(16) Counted {
  int values[5];
  __host__ __device__ explicit Counted(int last) : values{1, 2, 3, 4, last} {}
  __host__ __device__ Counted(const Counted &other) : Counted(other.values[4]) {}
  __host__ __device__ ~Counted() { values[4] = 0; }
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): the copy is what is tested.
__global__ void readLast(char offset, Counted object, int *result) {
  *result = object.values[4] + offset;
}

template <class Function> __global__ void apply(int *result, Function function) {
  *result = function();
}

int main() {
  int *results;
  CHECK_CUDA(cudaMallocManaged(&results, 3 * sizeof(int)));
  readLast<<<1, 1>>>(2, Counted(40), results);
#ifndef __CUDA_ARCH__
  [] {}();
#endif
  [&] { apply<<<1, 1>>>(results + 1, [] __device__ { return 1; }); }();
  [&] { apply<<<1, 1>>>(results + 2, [] __device__ { return 2; }); }();
  CHECK_LAUNCH();
  CHECK_EQ(results[0], 42);
  CHECK_EQ(results[1], 1);
  CHECK_EQ(results[2], 2);
  CHECK_CUDA(cudaFree(results));
}
