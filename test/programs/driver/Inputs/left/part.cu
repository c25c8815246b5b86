#include "../parts.h"

__device__ int counter = 40;
__constant__ int table[4] = {5, 6, 7, 8};
__device__ const int *entry = &table[2];
__device__ int twice(int value) { return 2 * value; }
__device__ int (*operation)(int) = twice;
__device__ int preferred() { return 2; }

__device__ Wide widened(Wide value, float scale) {
  value.weight *= scale;
  value.extra[4] = value.tag;
  return value;
}

static __device__ int secret;
static __global__ void own() { secret += 1; }

int leftSecret() {
  int value = 10;
  cudaMemcpyToSymbol(secret, &value, sizeof value);
  own<<<1, 1>>>();
  cudaMemcpyFromSymbol(&value, secret, sizeof value);
  return value;
}
