// Overlaps copies with kernels, by passing chunks of an array through several streams.
//
//   warpcc run streams.cu
//
// Read more: warpcc doc streams, cudaMemcpyAsync
#include <cstdio>
#include <cstdlib>

// Ends the program with a message if a call to the CUDA runtime has failed.
static void require(cudaError_t status, const char *action) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "cannot %s: %s\n", action, cudaGetErrorString(status));
  std::exit(1);
}

__global__ void square(unsigned *values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] *= values[i];
}

int main() {
  const int lanes = 3, chunks = 8, chunk = 1 << 17, count = chunks * chunk;
  const size_t chunkBytes = chunk * sizeof(unsigned);

  // Only copies from and to page-locked memory can run while the host goes on.
  unsigned *values;
  require(cudaMallocHost(&values, chunks * chunkBytes), "allocate the values");
  for (int i = 0; i < count; ++i)
    values[i] = i;

  cudaStream_t streams[lanes];
  unsigned *buffers[lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    require(cudaStreamCreate(&streams[lane]), "create a stream");
    require(cudaMalloc(&buffers[lane], chunkBytes), "allocate a buffer");
  }

  // A stream keeps its own work in order, so its buffer is free again by its next chunk. Meanwhile
  // the other streams are at other steps.
  for (int next = 0; next < chunks; ++next) {
    cudaStream_t stream = streams[next % lanes];
    unsigned *buffer = buffers[next % lanes], *part = values + next * chunk;
    require(cudaMemcpyAsync(buffer, part, chunkBytes, cudaMemcpyHostToDevice, stream), "copy in");
    square<<<(chunk + 255) / 256, 256, 0, stream>>>(buffer, chunk);
    require(cudaGetLastError(), "launch square");
    require(cudaMemcpyAsync(part, buffer, chunkBytes, cudaMemcpyDeviceToHost, stream), "copy out");
  }

  // So far the work has only been queued.
  for (int lane = 0; lane < lanes; ++lane) {
    require(cudaStreamSynchronize(streams[lane]), "finish a stream");
    require(cudaStreamDestroy(streams[lane]), "destroy a stream");
    require(cudaFree(buffers[lane]), "free a buffer");
  }

  int right = 0;
  for (unsigned i = 0; i < count; ++i)
    right += values[i] == i * i;
  require(cudaFreeHost(values), "free the values");
  std::printf("%d of %d squares are right\n", right, count);
  return right == count ? 0 : 1;
}
