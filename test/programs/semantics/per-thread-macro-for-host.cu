// flags: -O3 -arch=sm_90 -Xcompiler -DCUDA_API_PER_THREAD_DEFAULT_STREAM
// targets: gpu emulate
// With the per-thread macro passed through -Xcompiler, a launch on stream 0 must use cudaStreamPerThread.
#include <cstdio>

__global__ void store_value(int *value) { *value = 1; }

int main() {
  int *value;
  cudaMalloc(&value, sizeof(int));
  cudaGraph_t graph = nullptr;
  size_t node_count = 0;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed);
  store_value<<<1, 1>>>(value);
  cudaError_t status = cudaStreamEndCapture(cudaStreamPerThread, &graph);
  if (status == cudaSuccess)
    status = cudaGraphGetNodes(graph, nullptr, &node_count);
  printf("%s: node_count is %zu, expected 1\n", cudaGetErrorName(status), node_count);
  return status != cudaSuccess || node_count != 1;
}
