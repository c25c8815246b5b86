// flags: -O3 -arch=sm_90
// targets: gpu cpu
// With cudaMemcpySrcAccessOrderDuringApiCall, the source must be read before the call returns.
#include <chrono>
#include <cstdio>
#include <thread>

void CUDART_CB delay_stream(void *) { std::this_thread::sleep_for(std::chrono::milliseconds(200)); }

int main() {
  int *source, *destination, result = -1;
  cudaMallocHost(&source, sizeof(int));
  cudaMalloc(&destination, sizeof(int));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaLaunchHostFunc(stream, delay_stream, nullptr);

  *source = 42;
  void *destinations[] = {destination};
  const void *sources[] = {source};
  size_t sizes[] = {sizeof(int)}, attribute_indices[] = {0};
  cudaMemcpyAttributes attributes = {};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderDuringApiCall;
  cudaMemcpyBatchAsync(destinations, sources, sizes, 1, &attributes, attribute_indices, 1, stream);
  *source = 0;

  cudaStreamSynchronize(stream);
  cudaMemcpy(&result, destination, sizeof result, cudaMemcpyDeviceToHost);
  cudaError_t status = cudaGetLastError();
  printf("%s: result is %d, expected 42\n", cudaGetErrorName(status), result);
  return status != cudaSuccess || result != 42;
}
