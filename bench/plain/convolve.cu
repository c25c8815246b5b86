// An image filtered by a square mask whose radius is known only at run time.
#include "../harness.h"

__host__ __device__ float filtered(const float *image, const float *mask, int x, int y, int width,
                                   int height, int radius) {
  float sum = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    for (int dx = -radius; dx <= radius; ++dx)
      if (x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height)
        sum +=
            image[(y + dy) * width + x + dx] * mask[(dy + radius) * (2 * radius + 1) + dx + radius];
  return sum;
}

__global__ void convolve(float *out, const float *image, const float *mask, int width, int height,
                         int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    out[y * width + x] = filtered(image, mask, x, y, width, height, radius);
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int width = harness.size(3840, 50), height = harness.size(2160, 21), radius = harness.size(3, 2);
  auto image = harness.randomFloats(width * height);
  auto mask = harness.randomFloats((2 * radius + 1) * (2 * radius + 1));
  bench::Buffer<float> out(width * height);
  dim3 block(32, 8), grid(bench::blocksFor(width, 32), bench::blocksFor(height, 8));
  harness.repeat([&] { convolve<<<grid, block>>>(out, image, mask, width, height, radius); });
  out.download();
  harness.sample(width * height, [&](int i) {
    float expected =
        filtered(image.host.data(), mask.host.data(), i % width, i / width, width, height, radius);
    CHECK_NEAR(out.host[i], expected, 1e-4);
  });
}
