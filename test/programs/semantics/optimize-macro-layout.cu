// flags: -arch=sm_90 -O0
// targets: gpu emulate
// __OPTIMIZE__ must be defined on both sides or on neither, so that a struct has one layout.
#include <cstdio>

struct Settings {
#ifndef __OPTIMIZE__
  int debug_id;
#endif
  int scale;
};

__global__ void read_scale(int *scale, const Settings *settings) { *scale = settings->scale; }

int main() {
  Settings settings = {}, *device_settings;
  settings.scale = 42;
  int *device_scale, scale = -1;
  cudaMalloc(&device_settings, sizeof settings);
  cudaMalloc(&device_scale, sizeof scale);
  cudaMemcpy(device_settings, &settings, sizeof settings, cudaMemcpyHostToDevice);
  read_scale<<<1, 1>>>(device_scale, device_settings);
  cudaError_t status = cudaMemcpy(&scale, device_scale, sizeof scale, cudaMemcpyDeviceToHost);
  printf("%s: scale is %d, expected 42\n", cudaGetErrorName(status), scale);
  return status != cudaSuccess || scale != 42;
}
