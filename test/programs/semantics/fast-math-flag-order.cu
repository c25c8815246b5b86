// flags: -O3 -arch=sm_90 -ftz=false -prec-div=true --use_fast_math
// targets: gpu emulate
// Explicit -ftz and -prec-div values must take precedence over a later --use_fast_math.
#include <cstdio>

__global__ void compute_results(float *results, float subnormal, float dividend, float divisor) {
  results[0] = subnormal + subnormal;
  results[1] = dividend / divisor;
}

int main() {
  float *device_results, results[2] = {};
  cudaMalloc(&device_results, sizeof results);
  // Approximate division returns 0 for a divisor above 2^126.
  compute_results<<<1, 1>>>(device_results, 0x1p-140f, 0x1.8p126f, 0x1.8p127f);
  cudaError_t status = cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost);
  printf("sum is %a, expected 0x1p-139; quotient is %g, expected 0.5\n", results[0], results[1]);
  return status != cudaSuccess || results[0] != 0x1p-139f || results[1] != 0.5f;
}
