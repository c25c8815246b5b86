// Transposes a matrix three ways, and times them. The report finds what slows the first two.
//
//   warpcc run --no-variants transpose.cu     (so that each kernel runs as it is written)
//   warpcc report transpose.cu
//
// Read more: warpcc doc coalescing, bank-conflicts, timing
#include <cstdio>
#include <cstdlib>
#include <vector>

// Ends the program with a message if a call to the CUDA runtime has failed.
static void require(cudaError_t status, const char *action) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "cannot %s: %s\n", action, cudaGetErrorString(status));
  std::exit(1);
}

constexpr int side = 32;

// A warp reads along a row, which is quick, and writes down a column, which is not.
__global__ void direct(float *out, const float *in, int n) {
  int x = blockIdx.x * side + threadIdx.x, y = blockIdx.y * side + threadIdx.y;
  out[x * n + y] = in[y * n + x];
}

// The turn is made in shared memory, so both sides go along rows. With no padding, a column of the
// tile lies in one bank, and its 32 reads take turns.
template <int padding> __global__ void tiled(float *out, const float *in, int n) {
  __shared__ float tile[side][side + padding];
  int left = blockIdx.x * side, top = blockIdx.y * side;
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  out[(left + y) * n + top + x] = tile[x][y];
}

int main() {
  // A multiple of the tile, so that the kernels need no test for the edge.
  const int n = 32 * side;
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> matrix(n * n), result(n * n);
  for (int i = 0; i < n * n; ++i)
    matrix[i] = float(i);
  float *in, *out;
  require(cudaMalloc(&in, bytes), "allocate the matrix");
  require(cudaMalloc(&out, bytes), "allocate the result");
  require(cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice), "copy the matrix");
  cudaEvent_t start, stop;
  require(cudaEventCreate(&start), "create an event");
  require(cudaEventCreate(&stop), "create an event");

  int failures = 0;
  auto measure = [&](const char *name, auto launch) {
    // The first launch loads the kernel, so it is not the one to time.
    launch();
    require(cudaMemset(out, 0, bytes), "clear the result");
    require(cudaEventRecord(start), "start the clock");
    launch();
    require(cudaGetLastError(), "launch the kernel");
    require(cudaEventRecord(stop), "stop the clock");
    require(cudaMemcpy(result.data(), out, bytes, cudaMemcpyDeviceToHost), "copy the result");
    float milliseconds;
    require(cudaEventElapsedTime(&milliseconds, start, stop), "read the clock");

    bool isRight = true;
    for (int i = 0; i < n * n; ++i)
      isRight = isRight && result[i] == matrix[i % n * n + i / n];
    std::printf("%-8s %s in %.3f ms\n", name, isRight ? "right" : "WRONG", milliseconds);
    failures += !isRight;
  };
  dim3 grid(n / side, n / side);
  measure("direct", [&] { direct<<<grid, dim3(side, side)>>>(out, in, n); });
  measure("tiled", [&] { tiled<0><<<grid, dim3(side, side)>>>(out, in, n); });
  measure("padded", [&] { tiled<1><<<grid, dim3(side, side)>>>(out, in, n); });

  require(cudaEventDestroy(start), "destroy an event");
  require(cudaEventDestroy(stop), "destroy an event");
  require(cudaFree(in), "free the matrix");
  require(cudaFree(out), "free the result");
  return failures;
}
