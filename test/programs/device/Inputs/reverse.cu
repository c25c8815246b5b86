extern __shared__ int pool[];
__shared__ int exported[64];

__device__ int reverseThroughOwn(int value) {
  __shared__ int own[64];
  own[threadIdx.x] = value;
  __syncthreads();
  return own[63 - threadIdx.x];
}

__device__ int sumOfNeighbours() { return exported[threadIdx.x ^ 1] + pool[threadIdx.x ^ 1]; }

__global__ void doubled(int *value) { *value *= 2; }
