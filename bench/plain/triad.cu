// A streaming update of one array from two others, bound by memory bandwidth.
#include "../harness.h"

__global__ void triad(float *out, const float *x, const float *y, float scale, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    out[i] = x[i] + scale * y[i];
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int count = harness.size(20'000'003, 1003);
  auto x = harness.randomFloats(count), y = harness.randomFloats(count);
  bench::Buffer<float> out(count);
  harness.repeat([&] { triad<<<bench::blocksFor(count, 256), 256>>>(out, x, y, 2.5f, count); });
  out.download();
  harness.sample(count,
                 [&](size_t i) { CHECK_NEAR(out.host[i], x.host[i] + 2.5 * y.host[i], 1e-6); });
}
