// Sorts runs of 1024 keys in shared memory, with a barrier in the inner loop.
#include "../harness.h"

#include <algorithm>

constexpr int run = 1024;

__global__ void sortRuns(unsigned *out, const unsigned *in) {
  __shared__ unsigned keys[run];
  for (int i = threadIdx.x; i < run; i += run / 2)
    keys[i] = in[blockIdx.x * run + i];
  for (int size = 2; size <= run; size *= 2)
    for (int distance = size / 2; distance > 0; distance /= 2) {
      __syncthreads();
      int low = 2 * threadIdx.x - (threadIdx.x & (distance - 1));
      unsigned a = keys[low], b = keys[low + distance];
      if ((a > b) == ((low & size) == 0)) {
        keys[low] = b;
        keys[low + distance] = a;
      }
    }
  __syncthreads();
  for (int i = threadIdx.x; i < run; i += run / 2)
    out[blockIdx.x * run + i] = keys[i];
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int runs = harness.size(6000, 2);
  bench::Buffer<unsigned> out(runs * run),
      in(runs * run, [&](size_t) { return harness.randomBits(); });
  harness.repeat([&] { sortRuns<<<runs, run / 2>>>(out, in); });
  out.download();
  auto checkRun = [&](size_t index) {
    unsigned *keys = &in.host[index * run];
    std::sort(keys, keys + run);
    CHECK(std::equal(keys, keys + run, &out.host[index * run]));
  };
  harness.sample(runs, checkRun, 400);
}
