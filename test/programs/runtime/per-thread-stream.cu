// The null stream is an ordinary one here: it does not wait for others, and it can be captured.
// flags: --default-stream per-thread
#include "runtime.h"

int main() {
  cudaStream_t other = newStream();
  int *order = pinned<int>(), *device = nullptr, value = 0;
  CHECK_CUDA(cudaMalloc(&device, 4));
  Gate gate(other);
  append<<<1, 1, 0, other>>>(order, 2);
  append<<<1, 1>>>(order, 1);
  CHECK_CUDA(cudaMemset(device, 1, 4));
  CHECK_CUDA(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
  CHECK_CUDA(cudaStreamSynchronize(nullptr));
  CHECK(*order == 1 && value == 0x01010101);
  append<<<1, 1, 0, cudaStreamLegacy>>>(order, 3);
  append<<<1, 1>>>(order, 4);
  gate.open();
  CHECK_LAUNCH();
  CHECK_EQ(*order, 1234);

  cudaGraph_t graph = nullptr;
  size_t nodes = 0;
  CHECK_CUDA(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  append<<<1, 1>>>(order, 5);
  CHECK_CUDA(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  CHECK_CUDA(cudaGraphGetNodes(graph, nullptr, &nodes));
  CHECK_EQ(nodes, 1U);
  CHECK_CUDA(cudaFree(device));
}
