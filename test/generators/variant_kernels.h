// Launches one generated kernel on fresh data, and prints a hash of all that it could have written.
#pragma once

#include <stdio.h>
#include <stdlib.h>

template <class T> struct Inputs {
  const T *a, *b;
};

/// `skew` misaligns the arrays. They come from one pool, or from an allocation each.
template <class T>
void run(const char *name, void (*kernel)(T *, Inputs<T>, const T *, unsigned *, int, int, int),
         dim3 grid, dim3 block, int w, int h, int depth, int skew, bool inPlace, bool pooled) {
  enum { Out, A, B, Own, Bins, Count };
  const size_t length = (size_t(w + 200) * (h + depth + 2) + 5003) / 4 * 4,
               bytes = length * sizeof(T);
  T *host = static_cast<T *>(malloc(bytes)), *arrays[Count];
  unsigned state = 1;
  for (int array = 0; array < Count; ++array) {
    if (pooled && array > 0)
      arrays[array] = arrays[0] + array * length;
    else
      cudaMalloc(&arrays[array], pooled ? Count * bytes : bytes);
    for (size_t i = 0; i < length; ++i) {
      state = state * 1664525 + 1013904223;
      host[i] = T(state >> 26) / T(3);
    }
    cudaMemcpy(arrays[array], host, bytes, cudaMemcpyHostToDevice);
  }

  T *out = arrays[Out] + skew;
  kernel<<<grid, block>>>(out, {arrays[A] + skew, arrays[B]}, inPlace ? out : arrays[Own],
                          reinterpret_cast<unsigned *>(arrays[Bins]), w, h, depth);
  unsigned long long hash = cudaGetLastError();
  for (int array : {Out, Bins}) {
    if (cudaMemcpy(host, arrays[array], bytes, cudaMemcpyDeviceToHost) != cudaSuccess)
      exit(1);
    // Which NaN an operation gives is not specified.
    for (size_t i = 0; i < length; ++i)
      hash = hash * 1099511628211 +
             (array == Out && isnan(double(host[i])) ? 0 : reinterpret_cast<unsigned *>(host)[i]);
  }
  printf("%s:%llx\n", name, hash);
  for (int array = 0; array < (pooled ? 1 : Count); ++array)
    cudaFree(arrays[array]);
  free(host);
}
