// Transforms of 64 points as 8 by 8: small arrays that must stay in registers, with sines between.
#include "../harness.h"

constexpr int radix = 8, points = radix * radix, perBlock = 16;

/// Turns `v` clockwise by `step` parts in `parts` of a circle.
__device__ float2 turned(float2 v, int step, int parts) {
  float angle = -2 * float(M_PI) * step / parts, c = cosf(angle), s = sinf(angle);
  return {v.x * c - v.y * s, v.x * s + v.y * c};
}

/// Leaves its results in bit-reversed order.
__device__ void transformEight(float2 (&v)[radix]) {
  for (int half = radix / 2; half > 0; half /= 2)
    for (int i = 0; i < radix; ++i)
      if (!(i & half)) {
        float2 a = v[i], b = v[i + half];
        v[i] = {a.x + b.x, a.y + b.y};
        v[i + half] = turned({a.x - b.x, a.y - b.y}, i % half, 2 * half);
      }
}

__device__ int reversed(int i) { return (i & 1) << 2 | (i & 2) | i >> 2; }

__global__ void transform(float2 *out, const float2 *in) {
  __shared__ float2 exchange[perBlock][radix][radix + 1];
  int lane = threadIdx.x, start = (blockIdx.x * perBlock + threadIdx.y) * points + lane;
  float2 v[radix];
  for (int i = 0; i < radix; ++i)
    v[i] = in[start + i * radix];
  transformEight(v);
  for (int i = 0; i < radix; ++i)
    exchange[threadIdx.y][i][lane] = turned(v[reversed(i)], i * lane, points);
  __syncthreads();
  for (int i = 0; i < radix; ++i)
    v[i] = exchange[threadIdx.y][lane][i];
  transformEight(v);
  for (int i = 0; i < radix; ++i)
    out[start + i * radix] = v[reversed(i)];
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int blocks = harness.size(7000, 2), count = blocks * perBlock * points;
  bench::Buffer<float2> out(count),
      in(count, [&](size_t) { return float2{harness.random(), harness.random()}; });
  harness.repeat([&] { transform<<<blocks, dim3(radix, perBlock)>>>(out, in); });
  out.download();
  harness.sample(count, [&](size_t i) {
    double real = 0, imaginary = 0;
    for (int n = 0; n < points; ++n) {
      float2 v = in.host[i - i % points + n];
      double angle = -2 * M_PI * n * double(i % points) / points;
      real += v.x * cos(angle) - v.y * sin(angle);
      imaginary += v.x * sin(angle) + v.y * cos(angle);
    }
    CHECK_NEAR(out.host[i].x, real, 1e-4);
    CHECK_NEAR(out.host[i].y, imaginary, 1e-4);
  });
}
