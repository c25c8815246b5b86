// y = a x + y, with a thread for each element.
//
//   warpcc axpy.cu -o axpy && ./axpy
#include <cstdio>
#include <cstdlib>

// Ends the program with a message if a call to the CUDA runtime has failed.
static void require(cudaError_t status, const char *action) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "cannot %s: %s\n", action, cudaGetErrorString(status));
  std::exit(1);
}

// A kernel runs once for each thread of a launch. `threadIdx.x` tells the threads apart.
__global__ void axpy(float a, const float *x, float *y) { y[threadIdx.x] += a * x[threadIdx.x]; }

int main() {
  constexpr int count = 4;
  const float a = 2, x[count] = {1, 2, 3, 4};
  float y[count] = {};

  // The GPU has memory of its own, so the data goes there and the result comes back.
  float *deviceX, *deviceY;
  require(cudaMalloc(&deviceX, sizeof x), "allocate x");
  require(cudaMalloc(&deviceY, sizeof y), "allocate y");
  require(cudaMemcpy(deviceX, x, sizeof x, cudaMemcpyHostToDevice), "copy x");
  require(cudaMemcpy(deviceY, y, sizeof y, cudaMemcpyHostToDevice), "copy y");

  // One block of four threads. The launch returns at once; the copy after it waits for the kernel.
  axpy<<<1, count>>>(a, deviceX, deviceY);
  require(cudaGetLastError(), "launch axpy");
  require(cudaMemcpy(y, deviceY, sizeof y, cudaMemcpyDeviceToHost), "copy y back");
  require(cudaFree(deviceX), "free x");
  require(cudaFree(deviceY), "free y");

  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    std::printf("y[%d] = %g\n", i, y[i]);
    wrong += y[i] != a * x[i];
  }
  return wrong ? 1 : 0;
}
