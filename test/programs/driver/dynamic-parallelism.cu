// flags: -rdc=true
// Kernels launch kernels.
#include "check.h"

struct Step {
  char name;
  double amount;
};

template <class T> __global__ void add(char times, T *values, Step step) {
  extern __shared__ int offsets[];
  offsets[threadIdx.x] = step.name;
  values[blockIdx.x * blockDim.x + threadIdx.x] += T(times * step.amount) + offsets[threadIdx.x];
}

static __global__ void finish(int *values) { values[64] = values[0] + values[63]; }

__global__ void descend(int *depths, int depth) {
  depths[depth] = depth + 1;
  if (depth < 3)
    descend<<<1, 1>>>(depths, depth + 1);
}

__global__ void parent(int *values) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  add<<<2, 32, 32 * sizeof(int), stream>>>(3, values, {1, 2.0});
  cudaStreamDestroy(stream);
  finish<<<1, 1, 0, cudaStreamTailLaunch>>>(values);
  values[65] = cudaGetLastError();
  add<<<1, 4096>>>(0, values, {});
  values[66] = cudaGetLastError();
}

int main() {
  int *values = nullptr;
  CHECK_CUDA(cudaMallocManaged(&values, 80 * sizeof(int)));
  CHECK_CUDA(cudaMemset(values, 0, 80 * sizeof(int)));
  parent<<<1, 1>>>(values);
  descend<<<1, 1>>>(values + 70, 0);
  CHECK_LAUNCH();
  CHECK_EQ(values[64], 14);
  CHECK_EQ(values[65], 0);
  CHECK(values[66] != 0);
  CHECK_EQ(values[73], 4);
  CHECK_CUDA(cudaFree(values));
}
