// Makes three mistakes on purpose, to show where each is reported and what survives it.
//
//   warpcc run errors.cu
//
// Read more: warpcc doc errors
#include <cstdio>
#include <cstdlib>

static void expect(bool shouldFail, cudaError_t status, const char *action) {
  std::printf("%-32s %s\n", action, cudaGetErrorName(status));
  if (shouldFail != (status != cudaSuccess))
    std::exit(1);
}

__global__ void store(int *to) { *to = 1; }

int main() {
  int *memory = nullptr;

  // A call that is refused says so itself. The error is also kept until it is asked for.
  expect(true, cudaMalloc(&memory, size_t(1) << 50), "allocate a petabyte");
  expect(false, cudaMalloc(&memory, sizeof(int)), "allocate an int");
  expect(true, cudaGetLastError(), "ask for the last error");

  // A launch returns nothing. If it is refused, only cudaGetLastError will tell.
  store<<<1, 2000>>>(memory);
  expect(false, cudaDeviceSynchronize(), "wait for 2000 threads");
  expect(true, cudaGetLastError(), "ask about that launch");

  // A fault happens later, while the kernel runs. The next call that waits reports it, and from then
  // on the device is lost to this process.
  store<<<1, 1>>>(nullptr);
  expect(true, cudaDeviceSynchronize(), "wait for a store through null");
  expect(true, cudaMalloc(&memory, sizeof(int)), "allocate an int again");
}
