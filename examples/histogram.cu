// Counts bytes with atomics: first in each block's shared memory, then once into the total.
// Managed memory spares the copies.
//
//   warpcc run histogram.cu
//
// Read more: warpcc doc atomicAdd, __shared__, cudaMallocManaged
#include <cstdio>
#include <cstdlib>

// Ends the program with a message if a call to the CUDA runtime has failed.
static void require(cudaError_t status, const char *action) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "cannot %s: %s\n", action, cudaGetErrorString(status));
  std::exit(1);
}

constexpr int bins = 256;

// Launch it with a thread for each bin.
__global__ void count(const unsigned char *bytes, int size, unsigned *totals) {
  // Each block has its own copy of this, and it starts with whatever was there.
  __shared__ unsigned counts[bins];
  counts[threadIdx.x] = 0;
  __syncthreads();

  // With `++`, two threads could read the same count and one update would be lost.
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x)
    atomicAdd(&counts[bytes[i]], 1);
  __syncthreads();

  atomicAdd(&totals[threadIdx.x], counts[threadIdx.x]);
}

int main() {
  const int size = 1 << 20;
  unsigned char *bytes;
  unsigned *totals, expected[bins] = {};
  require(cudaMallocManaged(&bytes, size), "allocate the bytes");
  require(cudaMallocManaged(&totals, sizeof expected), "allocate the totals");
  require(cudaMemset(totals, 0, sizeof expected), "clear the totals");
  for (unsigned i = 0; i < size; ++i) {
    bytes[i] = i * i >> 7;
    ++expected[bytes[i]];
  }

  count<<<128, bins>>>(bytes, size, totals);
  require(cudaGetLastError(), "launch count");
  // There is no copy to wait for the kernel, so this must.
  require(cudaDeviceSynchronize(), "run count");

  int right = 0;
  for (int bin = 0; bin < bins; ++bin)
    right += totals[bin] == expected[bin];
  require(cudaFree(bytes), "free the bytes");
  require(cudaFree(totals), "free the totals");
  std::printf("%d of %d bins are right\n", right, bins);
  return right == bins ? 0 : 1;
}
