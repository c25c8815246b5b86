// The buffers, launches and comparisons of the programs that loop_kernels.py prints.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define HOST_DEVICE __host__ __device__ __forceinline__
#define CHECK_CUDA(call) check_status((call), #call)

struct Record {
  float value;
  short offset;
  unsigned char tag;
  int low : 5;
  unsigned high : 11;
};
struct BitFields {
  unsigned low : 3;
  int middle : 13;
  unsigned long long high : 37;
};
union Word {
  unsigned whole;
  short halves[2];
  unsigned char octets[4];
};

HOST_DEVICE unsigned get_bits(float value) {
  unsigned bits;
  memcpy(&bits, &value, sizeof bits);
  return value != value ? 0x7fc00000u : bits;
}
HOST_DEVICE int convert_to_int(double value) {
  return value > -1e9 && value < 1e9 ? (int)value : 7;
}
HOST_DEVICE int convert_to_int(float value) {
  return value > -1e9f && value < 1e9f ? (int)value : 7;
}
template <class T> HOST_DEVICE T select_min(T left, T right) { return left < right ? left : right; }
template <class T> HOST_DEVICE T select_max(T left, T right) { return left > right ? left : right; }
HOST_DEVICE float multiply_unfused(float left, float right) {
#ifdef __CUDA_ARCH__
  return __fmul_rn(left, right);
#else
  volatile float product = left * right;
  return product;
#endif
}

// Host equivalents of the device functions that kernel bodies call.
namespace reference {
template <class T> void atomicAdd(T *address, T value) { *address += value; }
template <class T> void atomicXor(T *address, T value) { *address ^= value; }
template <class T> void atomicMax(T *address, T value) { *address = select_max(*address, value); }
} // namespace reference

const int INPUT_RADIUS = 1 << 17, OUTPUT_CAPACITY = 100000 + 256, OUTPUT_MARGIN = 64,
          COUNTER_COUNT = 5200;

struct Launch {
  dim3 grid, block;
  int width, height, item_count, depth, inner_count, stride, divisor;
  float scale;
  int input_offset, output_offset;
  int alias_offset; // Relative to uint_output, in elements.
  bool is_aliased, is_reversed;
};

static void check_status(cudaError_t status, const char *call) {
  if (status == cudaSuccess)
    return;
  printf("%s returned %s\n", call, cudaGetErrorName(status));
  exit(2);
}

static unsigned long long generate_random() {
  static unsigned long long state = 88172645463325252ull;
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  return state;
}
static float generate_float() {
  float magnitude = (float)(generate_random() % 100000 + 1) / 977.0f;
  return generate_random() & 64 ? magnitude : -magnitude;
}
static float generate_extreme_float() {
  unsigned bits = (unsigned)generate_random(), kind = generate_random() % 16;
  if (kind > 3)
    return generate_float();
  if (kind == 0)
    bits &= 0x807fffffu;
  if (kind == 1)
    bits &= 0x80000000u;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value != value ? 1.0f : value;
}

template <class T> struct Buffer {
  std::vector<T> initial, expected, actual;
  T *device;
  template <class Generator> void allocate(int count, Generator generate_element) {
    initial.resize(count);
    for (T &element : initial)
      element = generate_element();
    CHECK_CUDA(cudaMalloc(&device, count * sizeof(T)));
    reset_elements(count);
  }
  void reset_elements(int count) {
    expected.assign(initial.begin(), initial.begin() + count);
    CHECK_CUDA(cudaMemcpy(device, initial.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  }
  T *get_pointer(bool is_device) { return is_device ? device : expected.data(); }
  bool compare_elements(const char *kernel_name, int launch_index, const char *buffer_name) {
    actual.resize(expected.size());
    CHECK_CUDA(
        cudaMemcpy(actual.data(), device, actual.size() * sizeof(T), cudaMemcpyDeviceToHost));
    int mismatch_count = 0, first_index = 0;
    for (int index = (int)actual.size() - 1; index >= 0; --index)
      if (memcmp(&actual[index], &expected[index], sizeof(T)) &&
          !(actual[index] != actual[index] && expected[index] != expected[index]))
        ++mismatch_count, first_index = index;
    if (mismatch_count)
      printf(
          "%s: launch %d: %d mismatches in %s, first at index %d: actual %.17g, expected %.17g\n",
          kernel_name, launch_index, mismatch_count, buffer_name, first_index,
          (double)actual[first_index], (double)expected[first_index]);
    return mismatch_count == 0;
  }
};

namespace buffers {
Buffer<float> floats, weights, extremes, float_output;
Buffer<double> doubles;
Buffer<int> ints;
Buffer<unsigned char> bytes;
Buffer<short> shorts, short_output;
Buffer<long long> longs, long_output;
Buffer<Record> records;
Buffer<unsigned> uint_output, alias, counters;
} // namespace buffers

static void allocate_buffers() {
  using namespace buffers;
  const int input_count = 2 * INPUT_RADIUS;
  floats.allocate(input_count, generate_float);
  weights.allocate(input_count, generate_float);
  extremes.allocate(input_count, generate_extreme_float);
  doubles.allocate(input_count, [] { return generate_float() / 3.0; });
  ints.allocate(input_count, generate_random);
  bytes.allocate(input_count, generate_random);
  shorts.allocate(input_count, generate_random);
  longs.allocate(input_count, generate_random);
  records.allocate(input_count, [] {
    unsigned long long bits = generate_random();
    return Record{generate_float(), (short)bits, (unsigned char)(bits >> 16),
                  (int)(bits >> 24 & 31) - 16, (unsigned)(bits >> 32 & 2047)};
  });
  float_output.allocate(OUTPUT_CAPACITY, generate_float);
  uint_output.allocate(OUTPUT_CAPACITY, generate_random);
  long_output.allocate(OUTPUT_CAPACITY, generate_random);
  short_output.allocate(OUTPUT_CAPACITY, generate_random);
  alias.allocate(OUTPUT_CAPACITY, generate_random);
  counters.allocate(COUNTER_COUNT, generate_random);
}

static void free_buffers() {
  using namespace buffers;
  for (void *pointer :
       std::vector<void *>{floats.device, weights.device, extremes.device, doubles.device,
                           ints.device, bytes.device, shorts.device, longs.device, records.device,
                           float_output.device, uint_output.device, long_output.device,
                           short_output.device, alias.device, counters.device})
    CHECK_CUDA(cudaFree(pointer));
}

static int get_output_count(const Launch &launch) {
  return launch.item_count * (launch.depth + 10) + 2 * OUTPUT_MARGIN;
}
template <class T> T *get_input(Buffer<T> &buffer, const Launch &launch, bool is_device) {
  return buffer.get_pointer(is_device) + INPUT_RADIUS + launch.input_offset;
}
template <class T> T *get_output(Buffer<T> &buffer, const Launch &launch, bool is_device) {
  return buffer.get_pointer(is_device) + launch.output_offset +
         (launch.is_reversed ? get_output_count(launch) - OUTPUT_MARGIN : OUTPUT_MARGIN);
}
static unsigned *get_alias(const Launch &launch, bool is_device) {
  return get_output(launch.is_aliased ? buffers::uint_output : buffers::alias, launch, is_device) +
         launch.alias_offset;
}

template <class Function> void visit_indices(dim3 size, Function visit_index) {
  for (unsigned z = 0; z < size.z; ++z)
    for (unsigned y = 0; y < size.y; ++y)
      for (unsigned x = 0; x < size.x; ++x)
        visit_index(uint3{x, y, z});
}

static bool test_kernel(const char *name, void (*run_launch)(const Launch &, bool),
                        const std::vector<Launch> &launches) {
  using namespace buffers;
  bool is_correct = true;
  for (int index = 0; index < (int)launches.size(); ++index) {
    const int output_count = get_output_count(launches[index]);
    float_output.reset_elements(output_count);
    uint_output.reset_elements(output_count);
    long_output.reset_elements(output_count);
    short_output.reset_elements(output_count);
    counters.reset_elements(COUNTER_COUNT);
    run_launch(launches[index], true);
    cudaError_t status = cudaGetLastError();
    if (status == cudaErrorLaunchOutOfResources) {
      printf("%s: launch %d: too many resources\n", name, index);
      is_correct = false;
      continue;
    }
    if (status == cudaSuccess)
      status = cudaDeviceSynchronize();
    check_status(status, name);
    run_launch(launches[index], false);
    is_correct &= float_output.compare_elements(name, index, "float_output");
    is_correct &= uint_output.compare_elements(name, index, "uint_output");
    is_correct &= long_output.compare_elements(name, index, "long_output");
    is_correct &= short_output.compare_elements(name, index, "short_output");
    is_correct &= counters.compare_elements(name, index, "counters");
  }
  fflush(stdout);
  return is_correct;
}
