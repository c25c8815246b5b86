// flags: -O3 -arch=sm_90
// targets: gpu
// A kernel with more than 64 registers runs in a block of 1,024 threads, by every route, if its size is
// known only at run time. Under nvcc, `__launch_bounds__` stands for code that happens to fit.
#include "check.h"

#include <cooperative_groups.h>

#ifdef __WARPCC__
#define BOUNDS(...)
#else
#define BOUNDS(...) __launch_bounds__(__VA_ARGS__)
#endif

constexpr int valueCount = 90, maxBlockSize = 1024, sharedBytes = 60 << 10;

__host__ __device__ inline unsigned mix(unsigned seed, int stepCount) {
  unsigned values[valueCount];
#pragma unroll
  for (int index = 0; index < valueCount; ++index)
    values[index] = seed * (index + 3);
  for (int step = 0; step < stepCount; ++step)
#pragma unroll
    for (int index = 0; index < valueCount; ++index)
      values[index] += values[(index + 7) % valueCount] >> 1;
  unsigned hash = 0;
#pragma unroll
  for (unsigned value : values)
    hash = hash * 31 + value;
  return hash;
}

__global__ void BOUNDS(maxBlockSize) mixKernel(unsigned *output, int stepCount) {
  extern __shared__ unsigned staging[];
  staging[threadIdx.x] = mix(threadIdx.x, stepCount);
  __syncthreads();
  output[threadIdx.x] = staging[threadIdx.x];
}

__global__ void BOUNDS(256, 8) mixAcrossGrid(unsigned *output, int stepCount) {
  unsigned hash = mix(blockIdx.x % 4 * blockDim.x + threadIdx.x, stepCount);
  cooperative_groups::this_grid().sync();
  if (blockIdx.x < 4)
    output[blockIdx.x * blockDim.x + threadIdx.x] = hash;
}

static unsigned *output;
static int stepCount = 3;

static void checkOutput(int threadCount) {
  CHECK_LAUNCH();
  for (int thread = 0; thread < threadCount; ++thread) {
    CHECK_EQ(output[thread], mix(thread, stepCount));
    output[thread] = 0;
  }
}

static void runGraph(cudaGraph_t graph, int threadCount) {
  cudaGraphExec_t executable;
  CHECK_CUDA(cudaGraphInstantiate(&executable, graph));
  CHECK_CUDA(cudaGraphLaunch(executable, nullptr));
  checkOutput(threadCount);
}

int main() {
  CHECK_CUDA(cudaMallocManaged(&output, maxBlockSize * sizeof(unsigned)));
  CHECK_CUDA(
      cudaFuncSetAttribute(mixKernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sharedBytes));
  cudaStream_t stream;
  CHECK_CUDA(cudaStreamCreate(&stream));
  void *kernel = reinterpret_cast<void *>(mixKernel), *arguments[] = {&output, &stepCount};
  for (int size : {maxBlockSize, 128, 768}) {
    cudaGraph_t graph;
    CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    mixKernel<<<1, size, sharedBytes, stream>>>(output, stepCount);
    CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
    runGraph(graph, size);

    mixKernel<<<1, size, sharedBytes>>>(output, stepCount);
    checkOutput(size);
    CHECK_CUDA(cudaLaunchKernel(kernel, 1, size, arguments, sharedBytes));
    checkOutput(size);
    CHECK_CUDA(cudaLaunchCooperativeKernel(kernel, 1, size, arguments, sharedBytes));
    checkOutput(size);
    cudaLaunchConfig_t config = {1, dim3(size), sharedBytes};
    CHECK_CUDA(cudaLaunchKernelEx(&config, mixKernel, output, stepCount));
    checkOutput(size);

    cudaGraphNode_t node;
    cudaKernelNodeParams parameters = {kernel, 1, dim3(size), sharedBytes, arguments}, readBack;
    CHECK_CUDA(cudaGraphCreate(&graph, 0));
    CHECK_CUDA(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
    runGraph(graph, size);
    CHECK_CUDA(cudaGraphKernelNodeGetParams(node, &readBack));
    CHECK_EQ(readBack.func, kernel);
    parameters.blockDim = maxBlockSize;
    CHECK_CUDA(cudaGraphKernelNodeSetParams(node, &parameters));
    runGraph(graph, maxBlockSize);
  }
  mixKernel<<<1, maxBlockSize + 1, sharedBytes>>>(output, stepCount);
  CHECK(cudaGetLastError() != cudaSuccess);

  int multiprocessorCount;
  CHECK_CUDA(cudaDeviceGetAttribute(&multiprocessorCount, cudaDevAttrMultiProcessorCount, 0));
  CHECK_CUDA(cudaLaunchCooperativeKernel(mixAcrossGrid, 4 * multiprocessorCount, 256, arguments));
  checkOutput(maxBlockSize);
}
