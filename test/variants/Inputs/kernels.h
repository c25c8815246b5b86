// One kernel for each kind of variant.
#pragma once

#include "check.h"

static __global__ void product(int *c, const int *a, const int *b, int n, int depth) {
  int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && j < n)
    for (int k = 0; k < depth; ++k)
      c[i * n + j] += a[i * depth + k] * b[k * n + j];
}

struct Rows {
  const int *values;
  int length;
};

static __global__ void rowSums(int *sums, Rows rows, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    for (int k = 0; k < rows.length; ++k)
      sums[i] += rows.values[i * rows.length + k];
}

static __global__ void quotients(int *out, const int *in, int divisor, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
    out[i] = in[i] / divisor + i % divisor;
}

static __global__ void pairSums(int *out, const int *in) {
  int i = blockIdx.x * 128 + threadIdx.x;
  out[i] = in[2 * i] + in[2 * i + 1];
}

static __global__ void histogram(int *bins, const int *keys, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    atomicAdd(&bins[keys[i] & 8191], 1);
}

/// An index that the guard cannot bound.
static __global__ void gatherSums(int *sums, const int *values, const int *indices, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < length; ++k)
    sums[i] += values[indices[i]];
}

/// Each thread fills a row, whose elements overlap if `pitch` is 0.
static __global__ void rowFill(int *out, const int *in, int count, int length, int pitch) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    for (int j = 0; j < length; ++j)
      out[i * length + j * pitch] += in[j];
}

/// A thread's row runs into its column if it is longer than `pitch`.
static __global__ void mirrored(int *out, const int *in, int count, int length, int pitch) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  out[i * pitch + i] = 1;
  for (int j = i + 1; j < length; ++j)
    out[j * pitch + i] = out[i * pitch + j] += in[i] * in[j];
}

static __global__ void blockSums(int *sums, const int *values, int length) {
  int sum = 0;
  for (int k = threadIdx.x; k < length; k += blockDim.x)
    sum += values[blockIdx.x * length + k];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = sum;
}

static __global__ void swapPairs(int *values, int count) {
  int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  int value = i < count ? values[i] : 0;
  value = __shfl_xor_sync(~0U, value, 1);
  if (i < count)
    values[i] = value;
}
