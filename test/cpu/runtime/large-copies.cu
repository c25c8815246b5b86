// Copies and fills that several host threads share reach every byte, and no other.
// RUN: %warpcc --cpu -I%root/test/programs %s -o %t && %t

#include "check.h"

#include <vector>

int main() {
  constexpr size_t width = 300001, pitch = 300032, height = 11, bytes = pitch * height;
  std::vector<unsigned char> source(bytes), result(bytes);
  for (size_t i = 0; i < bytes; ++i)
    source[i] = i % 251;
  unsigned char *device = nullptr;
  CHECK_CUDA(cudaMalloc(&device, bytes));
  CHECK_CUDA(cudaMemset(device, 255, bytes));
  CHECK_CUDA(cudaMemset2D(device + 2, pitch, 254, width, height));
  CHECK_CUDA(
      cudaMemcpy2D(device + 1, pitch, source.data(), width, width, height, cudaMemcpyDefault));
  CHECK_CUDA(cudaMemcpy(result.data(), device, bytes - 1, cudaMemcpyDefault));
  for (size_t i = 0; i + 1 < bytes; ++i) {
    size_t x = i % pitch - 1, y = i / pitch;
    CHECK_EQ(int(result[i]), x < width ? source[y * width + x] : x == width ? 254 : 255);
  }
  CHECK_EQ(int(result.back()), 0);
}
