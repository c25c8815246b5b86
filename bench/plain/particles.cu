// Moves particles held as an array of structs, and bounces them off the floor.
#include "../harness.h"

struct Particle {
  float position[3], velocity[3], drag;
  int bounces;
};

__host__ __device__ void advance(Particle &next, const Particle &now, float step) {
  for (int axis = 0; axis < 3; ++axis) {
    next.velocity[axis] =
        now.velocity[axis] * (1 - now.drag * step) - (axis == 2 ? 9.8f * step : 0);
    next.position[axis] = now.position[axis] + next.velocity[axis] * step;
  }
  next.drag = now.drag;
  next.bounces = now.bounces;
  if (now.position[2] < 0) {
    next.velocity[2] = fabsf(next.velocity[2]);
    ++next.bounces;
  }
}

__global__ void advanceAll(Particle *next, const Particle *now, float step, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    advance(next[i], now[i], step);
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int count = harness.size(3'000'000, 700);
  bench::Buffer<Particle> next(count), now(count, [&](size_t) {
    return Particle{{harness.random(), harness.random(), harness.random(-0.1f, 1)},
                    {harness.random(), harness.random(), harness.random()},
                    harness.random(0, 1),
                    0};
  });
  harness.repeat(
      [&] { advanceAll<<<bench::blocksFor(count, 128), 128>>>(next, now, 0.01f, count); });
  next.download();
  harness.sample(count, [&](size_t i) {
    Particle expected;
    advance(expected, now.host[i], 0.01f);
    CHECK_EQ(next.host[i].bounces, expected.bounces);
    CHECK_EQ(next.host[i].drag, expected.drag);
    for (int axis = 0; axis < 3; ++axis) {
      CHECK_NEAR(next.host[i].position[axis], expected.position[axis], 1e-6);
      CHECK_NEAR(next.host[i].velocity[axis], expected.velocity[axis], 1e-6);
    }
  });
}
