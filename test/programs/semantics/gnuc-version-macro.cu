// flags: -O3 -arch=sm_90
// targets: gpu emulate
// __GNUC__ must be the host compiler's major version on both sides, as it is in a .cpp file.
#include <cstdio>

__global__ void store_version(int *version) { *version = __GNUC__; }

int main() {
  constexpr int expected =
      _GLIBCXX_RELEASE; // The major version of the GCC that provides libstdc++.
  int *device_version, version = -1;
  cudaMalloc(&device_version, sizeof version);
  store_version<<<1, 1>>>(device_version);
  cudaError_t status = cudaMemcpy(&version, device_version, sizeof version, cudaMemcpyDeviceToHost);
  printf("__GNUC__ is %d on the host and %d on the device, expected %d\n", __GNUC__, version,
         expected);
  return status != cudaSuccess || __GNUC__ != expected || version != expected;
}
