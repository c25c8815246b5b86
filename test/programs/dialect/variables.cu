// The forms of __shared__, __managed__ and __constant__ that only nvcc has.
#include "device/expect.h"

#include <cstddef>

struct Counter {
  __device__ Counter() : value(0) {}
  __device__ ~Counter() { value = -1; }
  int value;
};
template <int Width> struct Row {
  __device__ Row() { static_assert(Width % 2 == 0); }
  int cells[Width];
};
struct Pool {
  int cells[4];
};
extern __shared__ Pool pool;

#pragma nv_diag_suppress static_var_with_dynamic_init
template <int Width> __global__ void sharedForms() {
  __shared__ char misaligner[3];
  __shared__ Counter counter, counters[2];
  __shared__ Row<Width> row;
  __device__ __shared__ int both;
  static __device__ int lasting;
  extern __shared__ char bytes[];
  extern __shared__ int sized[4];
  if (threadIdx.x == 1) {
    misaligner[0] = 1, counter.value = 2, counters[1].value = 3, row.cells[1] = 4;
    both = 5, lasting = 6, pool.cells[1] = 7, sized[1] = 8;
    reinterpret_cast<int4 *>(bytes)->y = 9;
  }
  __syncthreads();
  EXPECT(misaligner[0] == 1 && counter.value == 2 && counters[1].value == 3 && row.cells[1] == 4);
  EXPECT(both == 5 && lasting == 6);
  EXPECT(pool.cells[1] == 7 && sized[1] == 8 && bytes[4] == 9);
}

__managed__ int tally = 4;
static __device__ __managed__ float samples[3] = {1, 2, 3};
namespace nested {
__managed__ Pool settings;
}
template <class T> __managed__ T perType = 9;
float *const lastSample = &samples[2];

__global__ void useManaged(int *alias) {
  EXPECT(alias == &tally && nested::settings.cells[3] == 8 && perType<short> == 10);
  tally += 3;
  samples[2] *= 2;
}

void testManaged(bool yes) {
  tally += 1;
  nested::settings.cells[3] = 8;
  ++perType<short>;
  useManaged<<<1, 1>>>(&tally);
  checkExpectations();
  CHECK_EQ(tally, 8);
  CHECK_EQ(*lastSample, 6.f);
  CHECK_EQ(*(yes ? &samples[1] : &samples[0]), 2.f);
  int copy = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&copy, tally, sizeof copy));
  CHECK_EQ(copy, 8);
}

struct Pair {
  int a;
  double b;
};
const __constant__ Pair limits = {11, 22};
__device__ const short primes[40000] = {2, 3, 5}; // More than constant memory holds.
extern __device__ const short evens[] = {0, 2, 4};
__attribute__((noinline)) Pair readLimits() { return limits; }

// A global object's constructor may use the device.
__device__ int preset;
struct Presetter {
  cudaError_t status;
  explicit Presetter(int value) : status(cudaMemcpyToSymbol(preset, &value, sizeof value)) {}
} presetter(12);

// The device side never sees what the host does with this.
static __constant__ int hidden;
__host__ __device__ int exchangeHidden(int value) {
#ifndef __CUDA_ARCH__
  return cudaMemcpyToSymbol(hidden, &value, sizeof value);
#else
  return hidden;
#endif
}

struct Aligned {
  char before;
  alignas(std::max_align_t) int value;
};

__global__ void readOthers(const __grid_constant__ Aligned argument, int one) {
  EXPECT(limits.b == 22 && primes[one] == 3 && preset == 12 && exchangeHidden(0) == 14);
  static const int squares[] = {0, 1, 4};
  EXPECT(squares[one + 1] == 4 && __isGlobal(squares) && __isGlobal(primes) &&
         __isConstant(&limits));
  EXPECT(argument.value == 13 && __isGridConstant(&argument));
  uint3 thread = threadIdx;
  dim3 block = blockDim;
  auto grid = gridDim;
  EXPECT(thread.y < 2 && block.y == 2 && grid.x == 3);
#ifdef __WARPCC__
  const unsigned *axes = &blockIdx.x;
  EXPECT(axes[one] == 0 && axes[one - 1] == blockIdx.x);
#endif
}

int main(int argc, char **) {
  sharedForms<4><<<1, 2, sizeof(Pool)>>>();
  checkExpectations();
  testManaged(argc > 0);
  CHECK_EQ(readLimits().a, 11);
  CHECK_EQ(readLimits().b, 22.0);
  CHECK_EQ(primes[argc + 1], 5);
  short third = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&third, primes, sizeof third, 2 * sizeof third));
  CHECK_EQ(third, 5);
  CHECK_CUDA(cudaMemcpyFromSymbol(&third, evens, sizeof third, 2 * sizeof third));
  CHECK_EQ(third, 4);
  CHECK_EQ(exchangeHidden(14), 0);
  CHECK_CUDA(presetter.status);
  readOthers<<<3, dim3(1, 2)>>>({0, 13}, 1);
  checkExpectations();
}
