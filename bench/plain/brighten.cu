// Scales an image whose x index runs down the columns, so neighbouring threads do not coalesce.
#include "../harness.h"

__global__ void brighten(float *out, const float *image, int rows, int columns, float gain) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns)
    out[row * columns + column] = fminf(image[row * columns + column] * gain, 1.0f);
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int rows = harness.size(3000, 35), columns = harness.size(4000, 41);
  auto image = harness.randomFloats(rows * columns, 0, 1);
  bench::Buffer<float> out(rows * columns);
  dim3 block(32, 8), grid(bench::blocksFor(rows, 32), bench::blocksFor(columns, 8));
  harness.repeat([&] { brighten<<<grid, block>>>(out, image, rows, columns, 1.3f); });
  out.download();
  harness.sample(rows * columns,
                 [&](size_t i) { CHECK_EQ(out.host[i], fminf(image.host[i] * 1.3f, 1.0f)); });
}
