#include "../parts.h"

struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__device__ Shape *makeSquare() { return new Square; }

__device__ void reverseInBlock(int *values) {
  __shared__ int copy[32];
  copy[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = copy[31 - threadIdx.x];
}

__global__ void fill(int *values, int value) { values[threadIdx.x] = value + threadIdx.x; }

static __device__ int secret = 20;
static __global__ void own() { secret += 2; }

int rightSecret() {
  int value = 0;
  own<<<1, 1>>>();
  cudaMemcpyFromSymbol(&value, secret, sizeof value);
  return value;
}
