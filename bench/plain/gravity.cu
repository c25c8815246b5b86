// All-pairs gravity with a thread per body, on a grid too small to fill a large GPU.
#include "../harness.h"

struct Body {
  float x, y, z, mass;
};
constexpr float softening = 0.01f;

__global__ void accelerate(float3 *accelerations, const Body *bodies, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  float3 sum = {0, 0, 0};
  for (int j = 0; j < count; ++j) {
    float dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y,
          dz = bodies[j].z - bodies[i].z;
    float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
    float pull = bodies[j].mass * inverse * inverse * inverse;
    sum.x += dx * pull;
    sum.y += dy * pull;
    sum.z += dz * pull;
  }
  accelerations[i] = sum;
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int count = harness.size(12'000, 300);
  bench::Buffer<Body> bodies(count, [&](size_t) {
    return Body{harness.random(), harness.random(), harness.random(), harness.random(0, 2) / count};
  });
  bench::Buffer<float3> accelerations(count);
  harness.repeat(
      [&] { accelerate<<<bench::blocksFor(count, 256), 256>>>(accelerations, bodies, count); });
  accelerations.download();
  auto checkBody = [&](size_t i) {
    double x = 0, y = 0, z = 0;
    const Body &own = bodies.host[i];
    for (const Body &other : bodies.host) {
      double dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      double pull = other.mass * pow(dx * dx + dy * dy + dz * dz + softening, -1.5);
      x += dx * pull;
      y += dy * pull;
      z += dz * pull;
    }
    CHECK_NEAR(accelerations.host[i].x, x, 1e-4);
    CHECK_NEAR(accelerations.host[i].y, y, 1e-4);
    CHECK_NEAR(accelerations.host[i].z, z, 1e-4);
  };
  harness.sample(count, checkBody, 400);
}
