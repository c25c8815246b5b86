// Root-mean-square normalisation, with each row held in a warp's registers.
#include "../harness.h"
#include "warp.h"

constexpr int perLane = 6, vectors = 32 * perLane;

__global__ void normalise(float4 *__restrict__ out, const float4 *__restrict__ in, int rows) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows)
    return;
  float4 held[perLane];
  float squares = 0;
  for (int i = 0; i < perLane; ++i) {
    float4 v = held[i] = in[row * vectors + i * 32 + threadIdx.x];
    squares += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  }
  float scale = rsqrtf(warpSum(squares) / (4 * vectors));
  for (int i = 0; i < perLane; ++i)
    out[row * vectors + i * 32 + threadIdx.x] = {held[i].x * scale, held[i].y * scale,
                                                 held[i].z * scale, held[i].w * scale};
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int rows = harness.size(20'000, 7), columns = 4 * vectors;
  auto in = harness.randomFloats(rows * columns);
  bench::Buffer<float> out(rows * columns);
  auto asVectors = [](float *floats) { return reinterpret_cast<float4 *>(floats); };
  harness.repeat([&] {
    normalise<<<bench::blocksFor(rows, 4), dim3(32, 4)>>>(asVectors(out), asVectors(in), rows);
  });
  out.download();
  auto checkRow = [&](size_t row) {
    double squares = 0;
    for (size_t i = row * columns; i < (row + 1) * columns; ++i)
      squares += in.host[i] * in.host[i];
    for (size_t i = row * columns; i < (row + 1) * columns; ++i)
      CHECK_NEAR(out.host[i], in.host[i] / sqrt(squares / columns), 1e-5);
  };
  harness.sample(rows, checkRow, 400);
}
