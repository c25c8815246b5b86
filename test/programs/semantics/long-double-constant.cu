// flags: -O3 -arch=sm_90
// targets: gpu cpu emulate
// Constants that are computed in long double must have the host's values on the device.
#include <cstdio>

constexpr long double pi = 3.14159265358979323846264338327950288L;
constexpr double pi_high = double(pi), pi_low = double(pi - pi_high);
constexpr unsigned long long golden_multiplier = static_cast<unsigned long long>(
    0.61803398874989484820458683436563812L * 18446744073709551616.0L);

struct Constants {
  double pi_low;
  unsigned long long golden_multiplier;
};

__global__ void store_constants(Constants *constants) { *constants = {pi_low, golden_multiplier}; }

int main() {
  Constants *device_constants, device = {};
  cudaMalloc(&device_constants, sizeof(Constants));
  store_constants<<<1, 1>>>(device_constants);
  cudaError_t status = cudaMemcpy(&device, device_constants, sizeof device, cudaMemcpyDeviceToHost);
  printf("pi_low is %a on the device and %a on the host\n", device.pi_low, pi_low);
  printf("golden_multiplier is %#llx on the device and %#llx on the host\n",
         device.golden_multiplier, golden_multiplier);
  return status != cudaSuccess || device.pi_low != pi_low ||
         device.golden_multiplier != golden_multiplier;
}
