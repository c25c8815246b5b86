// After a kernel's fault, later work is dropped, and every call that needs the device fails.
// reports: bad-pointer:store
#include "runtime.h"

__global__ void store(int *target) { *target = 1; }

int main() {
  constexpr cudaError_t fault = cudaErrorIllegalAddress;
  int *order = pinned<int>(), *device = nullptr, value = 0;
  cudaEvent_t event = newEvent();
  cudaStream_t stream = nullptr;
  cudaDeviceProp properties;
  Gate gate(nullptr);
  append<<<1, 1>>>(order, 1);
  gate.open();
  store<<<1, 1>>>(nullptr);
  CHECK_CUDA(cudaGetLastError());
  append<<<1, 1>>>(order, 2);
  CHECK_FAILS(fault, cudaDeviceSynchronize());
  CHECK_EQ(*order, 1);
  CHECK_CUDA(cudaGetLastError());

  CHECK_FAILS(fault, cudaDeviceSynchronize());
  CHECK_FAILS(fault, cudaMalloc(&device, 4));
  CHECK_FAILS(fault, cudaMemcpy(&value, order, 4, cudaMemcpyDefault));
  CHECK_FAILS(fault, cudaStreamCreate(&stream));
  CHECK_FAILS(fault, cudaEventRecord(event));
  CHECK_FAILS(fault, cudaFreeHost(order));
  append<<<1, 1>>>(order, 3);
  CHECK_EQ(cudaGetLastError(), fault);

  CHECK_CUDA(cudaGetDevice(&value));
  CHECK_CUDA(cudaGetDeviceCount(&value));
  CHECK_CUDA(cudaGetDeviceProperties(&properties, 0));
  CHECK_CUDA(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  CHECK_CUDA(cudaDeviceReset());
}
