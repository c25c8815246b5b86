// flags: -O3 -arch=sm_90
// targets: gpu emulate
// A pointer that is either null or into a __shared__ table must still be null after it is stored.
#include <cstdio>

constexpr int table_size = 32;

struct Match {
  const int *entry;
  int value;
};

__global__ void search_table(Match *matches, int entry_count) {
  __shared__ int table[table_size];
  table[threadIdx.x] = 2 * threadIdx.x;
  __syncthreads();
  const int *found = nullptr;
  for (int index = 0; index < entry_count; ++index)
    if (table[index] == int(threadIdx.x))
      found = &table[index];
  matches[threadIdx.x] = {found, found ? *found : -1};
}

int main() {
  Match *device_matches, matches[table_size] = {};
  cudaMalloc(&device_matches, sizeof matches);
  search_table<<<1, table_size>>>(device_matches, table_size);
  cudaError_t status = cudaMemcpy(matches, device_matches, sizeof matches, cudaMemcpyDeviceToHost);
  int mismatch_count = 0;
  for (int key = 0; key < table_size; ++key) {
    bool is_present = key % 2 == 0; // The table holds the even keys only.
    mismatch_count += (matches[key].entry != nullptr) != is_present ||
                      matches[key].value != (is_present ? key : -1);
  }
  printf("%s: mismatch_count is %d, expected 0\n", cudaGetErrorName(status), mismatch_count);
  return status != cudaSuccess || mismatch_count != 0;
}
