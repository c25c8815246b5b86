// Moves a batch of images from planes to interleaved channels, by 64-bit division of a flat index.
#include "../harness.h"

__global__ void interleave(float *out, const float *in, int64_t count, int64_t channels,
                           int64_t height, int64_t width) {
  int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  int64_t channel = i % channels, x = i / channels % width, y = i / channels / width % height;
  int64_t image = i / channels / width / height;
  out[i] = in[((image * channels + channel) * height + y) * width + x];
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int images = harness.size(96, 2), channels = 3, side = harness.size(224, 19);
  int pixels = side * side, count = images * channels * pixels;
  auto in = harness.randomFloats(count);
  bench::Buffer<float> out(count);
  harness.repeat([&] {
    interleave<<<bench::blocksFor(count, 256), 256>>>(out, in, count, channels, side, side);
  });
  out.download();
  harness.sample(count, [&](size_t i) {
    size_t pixel = i % pixels, channel = i / pixels % channels, image = i / pixels / channels;
    CHECK_EQ(out.host[(image * pixels + pixel) * channels + channel], in.host[i]);
  });
}
