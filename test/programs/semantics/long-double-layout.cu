// flags: -O3 -arch=sm_90 -std=c++17
// targets: gpu emulate
// Types whose size or alignment comes from long double must have the host's layout on the device.
#include <cstdio>
#include <variant>

union Scalar {
  int integer;
  long double extended;
};
struct AlignedBuffer {
  char tag;
  alignas(long double) char storage[8];
};
using Number = std::variant<int, long double>;

struct Layout {
  size_t union_size, buffer_size, buffer_alignment, variant_size;
};

__host__ __device__ Layout get_layout() {
  return {sizeof(Scalar), sizeof(AlignedBuffer), alignof(AlignedBuffer), sizeof(Number)};
}

__global__ void store_layout(Layout *layout) { *layout = get_layout(); }

bool check_value(const char *name, size_t device_value, size_t host_value) {
  printf("%s is %zu on the device and %zu on the host\n", name, device_value, host_value);
  return device_value == host_value;
}

int main() {
  Layout *device_layout, device = {}, host = get_layout();
  cudaMalloc(&device_layout, sizeof(Layout));
  store_layout<<<1, 1>>>(device_layout);
  bool passed =
      cudaMemcpy(&device, device_layout, sizeof device, cudaMemcpyDeviceToHost) == cudaSuccess;
  passed &= check_value("union_size", device.union_size, host.union_size);
  passed &= check_value("buffer_size", device.buffer_size, host.buffer_size);
  passed &= check_value("buffer_alignment", device.buffer_alignment, host.buffer_alignment);
  passed &= check_value("variant_size", device.variant_size, host.variant_size);
  return !passed;
}
