// Covers data of any size with blocks of threads, in one dimension and in two.
//
//   warpcc run grids.cu
//
// Read more: warpcc doc indexing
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

// Each thread takes one cell. The grid is rounded up, so those beyond the edge must do nothing.
__global__ void multiplicationTable(int *table, int width, int height) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < width && row < height)
    table[row * width + column] = row * column;
}

// Each thread steps by the number of threads, so any grid covers any count.
__global__ void addOne(int *values, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    values[i] += 1;
}

int main() {
  const int width = 1000, height = 300, count = width * height;
  int *deviceTable;
  require(cudaMalloc(&deviceTable, count * sizeof(int)), "allocate the table");

  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  multiplicationTable<<<grid, block>>>(deviceTable, width, height);
  require(cudaGetLastError(), "launch multiplicationTable");
  // Launches run in order, so this one sees all of the table.
  addOne<<<64, 256>>>(deviceTable, count);
  require(cudaGetLastError(), "launch addOne");

  std::vector<int> table(count);
  require(cudaMemcpy(table.data(), deviceTable, count * sizeof(int), cudaMemcpyDeviceToHost),
          "copy the table back");
  require(cudaFree(deviceTable), "free the table");

  int right = 0;
  for (int i = 0; i < count; ++i)
    right += table[i] == (i / width) * (i % width) + 1;
  std::printf("%u x %u blocks; %d of %d cells are right\n", grid.x, grid.y, right, count);
  return right == count ? 0 : 1;
}
