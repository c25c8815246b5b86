// The approximate instructions are at least as accurate as PTX promises, edges included.
// RUN: %warpcc --cpu -I%root/test/programs %s -o %t && %t

#include "check.h"

#include <math.h>
#include <vector>

#define APPROXIMATE(name)                                                                          \
  __global__ void name##Each(float *values) {                                                      \
    float &own = values[blockIdx.x * blockDim.x + threadIdx.x];                                    \
    asm(#name ".approx.f32 %0, %0;" : "+f"(own));                                                  \
  }
APPROXIMATE(sin)
APPROXIMATE(cos)
APPROXIMATE(ex2)
APPROXIMATE(tanh)

__global__ void expEach(float *values) {
  float &own = values[blockIdx.x * blockDim.x + threadIdx.x];
  own = expf(own);
}

static void compare(void (*kernel)(float *), double (*exact)(double), double lastPlaces) {
  constexpr size_t count = 1 << 16;
  std::vector<float> inputs = {0.f, -0.f, INFINITY, -INFINITY, NAN, 1e-40f, 1e-20f, 1e9f, -1e9f};
  for (unsigned state = 1; inputs.size() < count;) {
    state = state * 1664525 + 1013904223;
    inputs.push_back(ldexpf(float(int(state)), -23 - int(inputs.size() % 16)));
  }
  float *values = nullptr;
  CHECK_CUDA(cudaMallocManaged(&values, count * sizeof(float)));
  std::copy(inputs.begin(), inputs.end(), values);
  kernel<<<count / 256, 256>>>(values);
  CHECK_LAUNCH();
  for (size_t i = 0; i < count; ++i) {
    double expected = exact(inputs[i]);
    float nearest = float(expected), step = nextafterf(fabsf(nearest), INFINITY) - fabsf(nearest);
    if (isnan(expected))
      CHECK(isnan(values[i]));
    else if (values[i] != nearest)
      CHECK(fabs(values[i] - expected) <= lastPlaces * step);
    else
      CHECK_EQ(signbit(values[i]), signbit(nearest));
  }
}

int main() {
  compare(sinEach, sin, 0.51);
  compare(cosEach, cos, 0.51);
  compare(tanhEach, tanh, 0.51);
  compare(ex2Each, exp2, 1);
  compare(expEach, exp, 2);
}
