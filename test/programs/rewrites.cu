// Code that the GPU pipeline rewrites, and near misses that it must leave alone.
#include "check.h"

__device__ constexpr unsigned logarithm(unsigned x) { return x <= 1 ? 0 : 1 + logarithm(x / 2); }

struct Large {
  int values[70];
};

__global__ void rewritten(int *out, Large *copies, Large argument, int i, float x) {
  int squares[16], overwritten[16];
  for (int k = 0; k < 16; ++k)
    squares[k] = overwritten[k] = k * k;
  out[0] = squares[i] + overwritten[i];
  overwritten[3] = -1;
  out[1] = overwritten[i];

  int counts[3] = {};
  for (int k = 0; k < i + 4; ++k)
    switch (argument.values[k]) {
    case 0:
    case 5:
      ++counts[0];
      break;
    case 1:
      counts[1] += k + 1;
      break;
    case 2:
      break;
    default:
      ++counts[2];
    }
  out[2] = counts[0] * 100 + counts[1] * 10 + counts[2];
  out[3] = int(powf(x, 2) + powf(x, 1) + 12 * powf(x, -1)) + int(logarithm(64));

  argument.values[i] = 99;
  copies[0] = argument;
  copies[i - 2] = copies[0];
  out[4] = copies[1].values[3] + copies[1].values[69];

  for (int k = 0; k < 3; ++k) {
    unsigned rest = argument.values[k * 7], rounds = 0;
    do
      rounds += 2;
    while (rest &= rest - 1);
    out[5] = (k ? out[5] * 10 : 0) + int(rounds);
  }
}

int main() {
  int *out = nullptr, results[6];
  Large *copies = nullptr, argument;
  for (int k = 0; k < 70; ++k)
    argument.values[k] = k;
  CHECK_CUDA(cudaMalloc(&out, sizeof results));
  CHECK_CUDA(cudaMalloc(&copies, 2 * sizeof(Large)));
  rewritten<<<1, 1>>>(out, copies, argument, 3, -4);
  CHECK_CUDA(cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost));
  CHECK_EQ(results[0], 18);
  CHECK_EQ(results[1], -1);
  CHECK_EQ(results[2], 223);
  CHECK_EQ(results[3], 15);
  CHECK_EQ(results[4], 168);
  CHECK_EQ(results[5], 266);
  CHECK_CUDA(cudaFree(out));
  CHECK_CUDA(cudaFree(copies));
}
