// The host time of a launch with three pointers. Build it with and without --no-variants, and
// subtract. WARPCC_LOG=launch shows that variants run.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

/// The guard proves from the sizes that the matrices are apart.
__global__ void product(int *c, const int *a, const int *b, int n, int depth) {
  int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && j < n)
    for (int k = 0; k < depth; ++k)
      c[i * n + j] += a[i * depth + k] * b[k * n + j];
}

/// An index comes from data, so the guard asks the driver for the allocations.
__global__ void gather(int *sums, const int *values, const int *indices, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < length; ++k)
    sums[i] += values[indices[i]];
}

/// The median over bursts, each short enough for the driver's queue.
template <class Launch> static void measure(const char *name, Launch launch) {
  constexpr int burstLength = 100;
  std::array<double, 201> bursts;
  for (double &microseconds : bursts) {
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < burstLength; ++i)
      launch(i);
    std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    microseconds = time.count() / burstLength;
  }
  std::sort(bursts.begin(), bursts.end());
  printf("%-30s %.2f us\n", name, bursts[bursts.size() / 2]);
}

int main() {
  constexpr size_t bytes = 1 << 20;
  int *a, *b, *c;
  for (int **array : {&a, &b, &c}) {
    cudaMalloc(array, bytes);
    cudaMemset(*array, 0, bytes);
  }
  dim3 grid(2, 2), block(16, 16);
  measure("ranges, the same arguments", [&](int) { product<<<grid, block>>>(c, a, b, 32, 32); });
  measure("ranges, swapped pointers",
          [&](int i) { product<<<grid, block>>>(i % 2 ? a : c, i % 2 ? c : a, b, 32, 32); });
  measure("ranges, new sizes",
          [&](int i) { product<<<grid, block>>>(c, a, b, 32 - i % 2, 32 + i % 4 * 4); });
  measure("driver", [&](int) { gather<<<1, 32>>>(c + 1, a + 1, b + 1, 3); });
  return cudaDeviceSynchronize();
}
