// flags: -O3 -arch=sm_90
// targets: gpu emulate
// A kernel with 32,764 bytes of parameters, the documented maximum, must build and run.
#include <cstdio>

constexpr int table_size = 8188;
struct Table {
  int entries[table_size];
};
static_assert(sizeof(Table) + sizeof(int *) + sizeof(int) == 32764,
              "parameter size must be 32,764");

__global__ void add_last_entry(const __grid_constant__ Table table, int *values, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    values[index] += table.entries[table_size - 1];
}

int main() {
  constexpr int count = 256;
  static Table table;
  table.entries[table_size - 1] = 42;
  int *device_values, values[count] = {};
  cudaMalloc(&device_values, sizeof values);
  cudaMemset(device_values, 0, sizeof values);
  add_last_entry<<<1, count>>>(table, device_values, count);
  cudaMemcpy(values, device_values, sizeof values, cudaMemcpyDeviceToHost);
  cudaError_t status = cudaGetLastError();
  int mismatch_count = 0;
  for (int value : values)
    mismatch_count += value != 42;
  printf("%s: mismatch_count is %d, expected 0\n", cudaGetErrorName(status), mismatch_count);
  return status != cudaSuccess || mismatch_count != 0;
}
