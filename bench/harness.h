// What the benchmarks share: buffers, seeded inputs, repeated launches and the final check.
// Each benchmark takes `--quick`, which shrinks it to a size that a test can afford.
#pragma once

#include "../test/programs/check.h"

#include <stdint.h>
#include <string.h>
#include <vector>

namespace bench {

inline int blocksFor(long items, int perBlock) { return int((items + perBlock - 1) / perBlock); }

/// An array on the host and its copy on the device, to which it converts.
template <class T> class Buffer {
public:
  explicit Buffer(size_t count) : host(count) {
    CHECK_CUDA(cudaMalloc(&device, bytes()));
    clear();
  }
  template <class Make> Buffer(size_t count, Make make) : Buffer(count) {
    for (size_t i = 0; i < count; ++i)
      host[i] = make(i);
    CHECK_CUDA(cudaMemcpy(device, host.data(), bytes(), cudaMemcpyHostToDevice));
  }
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer() { cudaFree(device); }

  void clear() { CHECK_CUDA(cudaMemset(device, 0, bytes())); }
  void download() { CHECK_CUDA(cudaMemcpy(host.data(), device, bytes(), cudaMemcpyDeviceToHost)); }
  operator T *() const { return device; }

  std::vector<T> host;

private:
  size_t bytes() const { return host.size() * sizeof(T); }
  T *device = nullptr;
};

class Harness {
public:
  Harness(int argc, char **argv) : quick(argc == 2 && strcmp(argv[1], "--quick") == 0) {
    if (argc > 1 && !quick) {
      fprintf(stderr, "usage: %s [--quick]\n", argv[0]);
      exit(2);
    }
  }

  int size(int full, int small) const { return quick ? small : full; }

  uint32_t randomBits() {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return uint32_t(state >> 32);
  }
  float random(float low = -1, float high = 1) {
    return low + (high - low) * float(randomBits() >> 8) * 0x1p-24f;
  }
  Buffer<float> randomFloats(size_t count, float low = -1, float high = 1) {
    return {count, [&](size_t) { return random(low, high); }};
  }

  /// Calls `launch`, which must give the same result each time, enough times to be timed.
  template <class Launch> void repeat(Launch launch) const {
    for (int i = 0; i < size(10, 1); ++i)
      launch();
    CHECK_LAUNCH();
  }

  /// Calls `check` for the indices below `count`: all of a few, or else both ends and a sample.
  template <class Check> void sample(size_t count, Check check, size_t samples = 20000) {
    if (count <= samples) {
      for (size_t i = 0; i < count; ++i)
        check(i);
      return;
    }
    for (size_t i = 0; i < samples / 4; ++i) {
      check(i);
      check(count - 1 - i);
      check(randomBits() % count);
      check(randomBits() % count);
    }
  }

private:
  bool quick;
  uint64_t state = 1;
};

/// The element at `row` and `column` of the product of two row-major matrices.
inline double productAt(const Buffer<float> &a, const Buffer<float> &b, int inner, int columns,
                        size_t row, size_t column) {
  double sum = 0;
  for (int k = 0; k < inner; ++k)
    sum += double(a.host[row * inner + k]) * b.host[size_t(k) * columns + column];
  return sum;
}

} // namespace bench
