// Calls of every kind in device code, its heap, and the parameters of kernels.
#include "expect.h"

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  int side;
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};

struct Pooled : Shape {
  /// A barrier and shared memory, behind a virtual call.
  __device__ int area() const override {
    __shared__ int sides[64];
    sides[threadIdx.x] = threadIdx.x;
    __syncthreads();
    return sides[63 - threadIdx.x];
  }
};

__global__ void create(Shape **shapes) {
  shapes[threadIdx.x] = new Square(threadIdx.x);
  shapes[64 + threadIdx.x] = new Pooled;
}

__global__ void measure(Shape **shapes) {
  EXPECT(shapes[threadIdx.x]->area() == threadIdx.x * threadIdx.x);
  EXPECT(shapes[64 + threadIdx.x]->area() == 63 - threadIdx.x);
  delete shapes[threadIdx.x];
  delete shapes[64 + threadIdx.x];
}

__global__ void heap() {
  auto *memory = static_cast<char *>(malloc(100));
  EXPECT(memory != nullptr && size_t(memory) % 16 == 0);
  memset(memory, 7, 100);
  EXPECT(memory[threadIdx.x] == 7);
  free(memory);
  void *volatile tooLarge = malloc(size_t{1} << 30);
  EXPECT(tooLarge == nullptr);
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int negated(int n) { return -n; }
__device__ int (*operations[])(int) = {fibonacci, negated};

__global__ void recursion(int n) { EXPECT(operations[threadIdx.x](n) == (threadIdx.x ? -10 : 55)); }

__noinline__ __host__ __device__ inline int side() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return 0;
#endif
}

struct Empty {};
struct alignas(32) Samples {
  short values[20];
};

__global__ void parameters(char small, Empty, Samples samples, bool flag, double2 pair,
                           __int128 wide) {
  // Each thread changes its own copy.
  samples.values[threadIdx.x] += 100;
  __syncthreads();
  EXPECT(samples.values[threadIdx.x] == 100 + threadIdx.x && samples.values[threadIdx.x ^ 1] < 100);
  EXPECT(small == -3 && flag && pair.y == 2.5 && wide / 3 == __int128{1} << 70 && side() >= 750);
}

int main() {
  Shape **shapes = managed<Shape *>(128);
  create<<<1, 64>>>(shapes);
  measure<<<1, 64>>>(shapes);
  heap<<<2, 40>>>();
  recursion<<<1, 2>>>(10);
  Samples samples{};
  for (short i = 0; i < 20; ++i)
    samples.values[i] = i;
  parameters<<<2, 20>>>(-3, {}, samples, true, {1.5, 2.5}, __int128{3} << 70);
  checkExpectations();
  CHECK_EQ(side(), 0);
}
