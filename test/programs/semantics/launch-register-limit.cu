// flags: -O3 -arch=sm_90
// targets: gpu
// A 1024-thread launch that fits the register file under nvcc (at most 64 registers) must not fail.
#include <cstdio>
#include <vector>

constexpr int rowCount = 52, blockSize = 1024;

__global__ void ratioKernel(float *output, const float *__restrict__ input, int stride) {
  int column = threadIdx.x + blockIdx.x * blockDim.x;
  __syncthreads();
#pragma unroll
  for (int row = 0; row < rowCount; ++row)
    output[row * stride + column] =
        input[(row * 5 % rowCount) * stride + column] /
        fmaxf(input[(row * 13 % rowCount) * stride + column] + input[row * stride + column], 1e-3f);
}

int main(int argc, char **) {
  int stride = blockSize * argc;
  std::vector<float> host(rowCount * stride, 2.0f);
  size_t byteCount = host.size() * sizeof(float);
  float *input, *output;
  if (cudaMalloc(&input, byteCount) || cudaMalloc(&output, byteCount))
    return 2;
  cudaMemcpy(input, host.data(), byteCount, cudaMemcpyHostToDevice);
  ratioKernel<<<argc, blockSize>>>(output, input, stride);
  if (cudaError_t error = cudaGetLastError())
    return std::puts(cudaGetErrorString(error)), 3;
  cudaMemcpy(host.data(), output, byteCount, cudaMemcpyDeviceToHost);
  return host.back() != 0.5f;
}
