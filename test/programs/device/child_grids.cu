// flags: -rdc=true
// The order in which the work that kernels launch runs, and the rest of the API that they may call.
#include "expect.h"

__global__ void append(int *digits, int digit) { *digits = *digits * 10 + digit; }

__global__ void nested(int *digits) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 3);
  append<<<1, 1>>>(digits, 2);
}

__global__ void ordered(int *digits) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 5);
  cudaStream_t other = nullptr;
  cudaEvent_t done = nullptr;
  EXPECT(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking) == cudaSuccess);
  EXPECT(cudaEventCreateWithFlags(&done, cudaEventDisableTiming) == cudaSuccess);
  append<<<1, 1>>>(digits, 1);
  nested<<<1, 1>>>(digits);
  cudaEventRecord(done, nullptr);
  cudaStreamWaitEvent(other, done, 0);
  append<<<1, 1, 0, other>>>(digits, 4);
  cudaMemcpyAsync(digits + 1, digits, sizeof(int), cudaMemcpyDeviceToDevice, other);
  cudaEventDestroy(done);
  cudaStreamDestroy(other);
}

__global__ void countDown(int *steps, int left) {
  ++*steps;
  if (left > 1)
    countDown<<<1, 1, 0, cudaStreamTailLaunch>>>(steps, left - 1);
}

__global__ void errorsAreEachThreadsOwn() {
  if (threadIdx.x == 0)
    append<<<0, 1>>>(nullptr, 0);
  __syncthreads();
  EXPECT(cudaPeekAtLastError() == (threadIdx.x == 0 ? cudaErrorInvalidConfiguration : cudaSuccess));
  cudaGetLastError();
  int lanes = 0;
  EXPECT(cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0) == cudaSuccess && lanes == 32);
  EXPECT(cudaGetLastError() == cudaSuccess);
}

int main() {
  int *values = managed<int>(4);
  ordered<<<1, 1>>>(values);
  countDown<<<1, 1>>>(values + 3, 500);
  errorsAreEachThreadsOwn<<<1, 2>>>();
  checkExpectations();
  CHECK_EQ(values[0], 12345);
  CHECK_EQ(values[1], 1234);
  CHECK_EQ(values[3], 500);
}
