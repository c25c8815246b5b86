// flags: -rdc=true Inputs/left/part.cu Inputs/right/part.cu
// Device code uses the functions, variables and kernels of other sources.
#include "Inputs/parts.h"
#include "check.h"

#ifdef __WARPCC__ // nvcc drops the attribute.
__device__ __attribute__((weak)) int preferred() { return 1; }
#endif

__global__ void gather(int *results) {
  results[0] = twice(++counter);
  results[1] = operation(table[1]);
  Wide wide = widened({'a', 1.5, {}}, 4);
  results[2] = int(wide.weight) + wide.extra[4];
  Shape *square = makeSquare();
  results[3] = square->corners();
  free(square);
  results[4] = preferred();
}

__global__ void follow(int *result) { *result = *entry; }

__global__ void reverse(int *values) {
  __shared__ int own[32];
  own[threadIdx.x] = values[threadIdx.x];
  reverseInBlock(own);
  values[threadIdx.x] = own[threadIdx.x];
}

int main() {
  int *values = nullptr;
  CHECK_CUDA(cudaMallocManaged(&values, 32 * sizeof(int)));
  gather<<<1, 1>>>(values);
  follow<<<1, 1>>>(values + 5);
  CHECK_LAUNCH();
  const int expected[] = {82, 12, 6 + 'a', 4, 2, 7};
  for (int i = 0; i < 6; ++i)
    CHECK_EQ(values[i], expected[i]);

  int count = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&count, counter, sizeof count));
  CHECK_EQ(count, 41);

  fill<<<1, 32>>>(values, 100);
  reverse<<<1, 32>>>(values);
  CHECK_LAUNCH();
  CHECK_EQ(values[0], 131);
  CHECK_EQ(values[31], 100);

  CHECK_EQ(leftSecret(), 11);
  CHECK_EQ(rightSecret(), 22);
  CHECK_CUDA(cudaFree(values));
}
