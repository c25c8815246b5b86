#include <square.h>

static __device__ int sum;

__global__ void addSquares() { atomicAdd(&sum, square(int(threadIdx.x) + 1)); }

int sumOfSquares(int count) {
  addSquares<<<1, count>>>();
  int result = 0;
  cudaMemcpyFromSymbol(&result, sum, sizeof result);
  return result;
}
