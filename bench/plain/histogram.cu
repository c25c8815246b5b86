// Counts bytes with one global atomic each. The values bunch in the middle, as a photograph's do.
#include "../harness.h"

__global__ void countBytes(unsigned *bins, const unsigned char *bytes, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    atomicAdd(&bins[bytes[i]], 1U);
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int count = harness.size(8'294'400, 5001);
  bench::Buffer<unsigned char> bytes(
      count, [&](size_t) { return harness.randomBits() % 128 + harness.randomBits() % 129; });
  bench::Buffer<unsigned> bins(256);
  harness.repeat([&] {
    bins.clear();
    countBytes<<<bench::blocksFor(count, 256), 256>>>(bins, bytes, count);
  });
  bins.download();
  unsigned expected[256] = {};
  for (unsigned char byte : bytes.host)
    ++expected[byte];
  for (int bin = 0; bin < 256; ++bin)
    CHECK_EQ(bins.host[bin], expected[bin]);
}
