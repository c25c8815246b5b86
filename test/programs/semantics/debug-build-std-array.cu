// flags: -O3 -arch=sm_90 -G --expt-relaxed-constexpr
// targets: gpu emulate
// std::array::operator[] in device code must compile with -G and GCC 16's library assertions.
#include <array>

__global__ void select_element(int *output, int index) {
  std::array<int, 4> values{1, 2, 3, 4};
  *output = values[index];
}

int main() {
  int *output;
  cudaMallocManaged(&output, sizeof(int));
  select_element<<<1, 1>>>(output, 2);
  const bool is_correct = cudaDeviceSynchronize() == cudaSuccess && *output == 3;
  cudaFree(output);
  return !is_correct;
}
