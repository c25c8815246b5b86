// Fills a table of cosines. The kernel takes its description as a struct, by value.
// -use_fast_math turns cosf into the GPU's approximate instruction.
//
//   warpcc -use_fast_math cosine_table.cu -o cosine_table && ./cosine_table
#include <cmath>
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

struct Table {
  float *values;
  int size;
  float first, step;

  __host__ __device__ float angle(int i) const { return first + step * i; }
};

__global__ void fill(Table table) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < table.size)
    table.values[i] = cosf(table.angle(i));
}

int main() {
  constexpr int size = 361, threads = 128;
  std::vector<float> values(size);
  Table table{nullptr, size, -float(M_PI), float(M_PI / 180)};
  require(cudaMalloc(&table.values, size * sizeof(float)), "allocate the table");

  fill<<<(size + threads - 1) / threads, threads>>>(table);
  require(cudaGetLastError(), "launch fill");
  require(cudaMemcpy(values.data(), table.values, size * sizeof(float), cudaMemcpyDeviceToHost),
          "copy the table back");
  require(cudaFree(table.values), "free the table");

  int wrong = 0;
  for (int i = 0; i < size; ++i) {
    if (i % 60 == 0)
      std::printf("cos(%4d degrees) = %7.4f\n", i - 180, values[i]);
    wrong += !(std::fabs(values[i] - std::cos(double(table.angle(i)))) < 2e-6);
  }
  std::printf("%d of %d values are within 2e-6\n", size - wrong, size);
  return wrong ? 1 : 0;
}
