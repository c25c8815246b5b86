// Times what surrounds the kernels of a --cpu program, beside the same work in plain C++.
#include "../harness.h"
#include "timing.h"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

__global__ void empty() {}

static void timeLaunches(const bench::Harness &harness) {
  constexpr int launches = 1000;
  for (int blocks : {1, 64}) {
    bench::Time least = bench::leastTimeOf(harness.size(50, 1), [&] {
      for (int i = 0; i < launches; ++i) {
        empty<<<blocks, 256>>>();
        CHECK_CUDA(cudaDeviceSynchronize());
      }
    });
    printf("empty launch of %d blocks, and its wait: %.2f us\n", blocks,
           least.wall * 1e3 / launches);
  }
}

static void timeCopies(const bench::Harness &harness) {
  const size_t bytes = harness.size(256 << 20, 3 << 20);
  bench::Buffer<char> buffer(bytes);
  auto report = [&](const char *name, auto work) {
    printf("%s: %.1f GB/s\n", name, double(bytes) / bench::leastTimeOf(10, work).wall / 1e6);
  };
  report("memcpy", [&] { memcpy(buffer, buffer.host.data(), bytes); });
  report("cudaMemcpy", [&] { buffer.download(); });
  report("memset", [&] { memset(buffer, 1, bytes); });
  report("cudaMemset", [&] {
    buffer.clear();
    CHECK_CUDA(cudaDeviceSynchronize());
  });
}

static void timeSorts(bench::Harness &harness) {
  const int count = harness.size(1 << 24, 1 << 16);
  bench::Buffer<int> keys(count, [&](size_t) { return int(harness.randomBits()); });
  std::vector<int> expected = keys.host;
  int *first = keys;
  auto report = [](const char *name, bench::Time time) {
    printf("%s: %.0f ms, %.0f ms of CPU time\n", name, time.wall, time.cpu);
  };
  report("thrust::sort",
         bench::timeOf([&] { thrust::sort(thrust::device, first, first + count); }));
  report("std::sort", bench::timeOf([&] { std::sort(expected.begin(), expected.end()); }));
  keys.download();
  CHECK(keys.host == expected);
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  timeLaunches(harness);
  timeCopies(harness);
  timeSorts(harness);
}
