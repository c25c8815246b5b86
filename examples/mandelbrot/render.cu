#include "render.h"

#include <cstdio>
#include <cstdlib>

// Ends the program with a message if a call to the CUDA runtime has failed.
static void require(cudaError_t status, const char *action) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "cannot %s: %s\n", action, cudaGetErrorString(status));
  std::exit(1);
}

__global__ void countSteps(View view, int *steps) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= view.width || row >= view.height)
    return;
  float real = view.left + column * view.scale, imaginary = view.top - row * view.scale;
  float x = 0, y = 0;
  int step = 0;
  for (; step < view.maxSteps && x * x + y * y <= 4; ++step) {
    float nextX = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = nextX;
  }
  steps[row * view.width + column] = step;
}

std::vector<int> render(const View &view) {
  std::vector<int> steps(view.width * view.height);
  size_t bytes = steps.size() * sizeof(int);
  int *deviceSteps;
  require(cudaMalloc(&deviceSteps, bytes), "allocate the picture");

  dim3 block(32, 8), grid((view.width + 31) / 32, (view.height + 7) / 8);
  countSteps<<<grid, block>>>(view, deviceSteps);
  require(cudaGetLastError(), "launch countSteps");
  require(cudaMemcpy(steps.data(), deviceSteps, bytes, cudaMemcpyDeviceToHost), "copy the picture");
  require(cudaFree(deviceSteps), "free the picture");
  return steps;
}
