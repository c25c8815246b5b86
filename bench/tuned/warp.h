#pragma once

/// Combines `value` over the 32 lanes of a warp. Every lane gets the result.
template <class T, class Combine> __device__ T warpReduce(T value, Combine combine) {
  for (int distance = 16; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(~0U, value, distance));
  return value;
}

template <class T> __device__ T warpSum(T value) {
  return warpReduce(value, [](T a, T b) { return a + b; });
}
