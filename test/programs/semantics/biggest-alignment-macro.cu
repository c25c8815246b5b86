// flags: -O3 -arch=sm_90
// targets: gpu emulate
// A struct that is aligned to __BIGGEST_ALIGNMENT__ must have the host's layout on the device.
#include <cstdio>

struct Message {
  int length;
  alignas(__BIGGEST_ALIGNMENT__) int payload[4];
};

__global__ void read_payload(int *result, const Message *message) { *result = message->payload[0]; }

int main() {
  static Message message = {4, {42, 43, 44, 45}};
  Message *device_message;
  int *device_result, result = -1;
  cudaMalloc(&device_message, sizeof message);
  cudaMalloc(&device_result, sizeof result);
  cudaMemcpy(device_message, &message, sizeof message, cudaMemcpyHostToDevice);
  read_payload<<<1, 1>>>(device_result, device_message);
  cudaError_t status = cudaMemcpy(&result, device_result, sizeof result, cudaMemcpyDeviceToHost);
  printf("%s: result is %d, expected 42\n", cudaGetErrorName(status), result);
  return status != cudaSuccess || result != 42;
}
