// Sums an array two ways: by a tree in shared memory, and by shuffles within warps.
//
//   warpcc run reduce.cu
//
// Read more: warpcc doc __syncthreads, __shfl_down_sync, warps
#include <cstdio>
#include <cstdlib>

// Ends the program with a message if a call to the CUDA runtime has failed.
static void require(cudaError_t status, const char *action) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "cannot %s: %s\n", action, cudaGetErrorString(status));
  std::exit(1);
}

constexpr int threads = 256;

// Each thread first sums its own share, which needs no cooperation.
__device__ int ownSum(const int *values, int count) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    sum += values[i];
  return sum;
}

// At each step, the lower half of the threads add in the upper half's sums.
__global__ void sumByTree(const int *values, int count, int *total) {
  __shared__ int sums[threads];
  sums[threadIdx.x] = ownSum(values, count);
  for (int half = threads / 2; half > 0; half /= 2) {
    // Every thread must reach the barrier, so it stands outside the `if`.
    __syncthreads();
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  // Blocks cannot wait for each other, so their sums meet in an atomic.
  if (threadIdx.x == 0)
    atomicAdd(total, sums[0]);
}

// The 32 threads of a warp can read each other's registers, with no memory and no barrier.
__global__ void sumByShuffles(const int *values, int count, int *total) {
  int sum = ownSum(values, count);
  for (int half = 16; half > 0; half /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, half);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, sum);
}

int main() {
  const int count = 1'000'003;
  int *values, *totals, expected = 0;
  require(cudaMallocManaged(&values, count * sizeof(int)), "allocate the values");
  require(cudaMallocManaged(&totals, 2 * sizeof(int)), "allocate the totals");
  totals[0] = totals[1] = 0;
  for (int i = 0; i < count; ++i) {
    values[i] = i % 100;
    expected += values[i];
  }

  sumByTree<<<128, threads>>>(values, count, &totals[0]);
  require(cudaGetLastError(), "launch sumByTree");
  sumByShuffles<<<128, threads>>>(values, count, &totals[1]);
  require(cudaGetLastError(), "launch sumByShuffles");
  require(cudaDeviceSynchronize(), "run the kernels");

  std::printf("host %d, tree %d, shuffles %d\n", expected, totals[0], totals[1]);
  bool isRight = totals[0] == expected && totals[1] == expected;
  require(cudaFree(values), "free the values");
  require(cudaFree(totals), "free the totals");
  return isRight ? 0 : 1;
}
