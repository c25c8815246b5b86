// Ignores every error, as many programs do, and exits with 7.
#include <stdio.h>

__global__ void store(int *to) { *to = 1; }

int main() {
  int *huge = nullptr;
  for (int attempt = 0; attempt < 3; ++attempt)
    cudaMalloc(&huge, size_t{1} << 40);
  store<<<1, dim3(64, 64)>>>(huge);
  printf("last error: %s\n", cudaGetErrorName(cudaGetLastError()));
  store<<<1, 1>>>(huge);
  cudaDeviceSynchronize();
  cudaFree(huge);
  return 7;
}
