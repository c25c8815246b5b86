// flags: -O3 -arch=sm_90
// Device code computes with `long double` as with `double`, in objects of the host's size.
#include "check.h"

struct Sample {
  char tag;
  long double weights[2];
  int count;
};

__device__ long double scales[3] = {0.5L, 1.5L, -2.25L};

__device__ __noinline__ Sample createSample(long double weight, int count) {
  return {'s', {weight, -weight}, count};
}

__device__ __noinline__ long double sumWeights(Sample sample) {
  return sample.weights[0] * sample.count + sample.weights[1];
}

__global__ void compute(double *results, int index, float value) {
  long double scaled = value * scales[index];
  results[0] = scaled;
  results[1] = sumWeights(createSample(scaled, 3));
  results[2] = scaled < 0.0L ? -scaled / 2 : 0;
  results[3] = int(scaled) + sizeof(Sample);
}

int main() {
  double *results;
  CHECK_CUDA(cudaMallocManaged(&results, 4 * sizeof(double)));
  compute<<<1, 1>>>(results, 2, 4.0f);
  CHECK_LAUNCH();
  CHECK_EQ(results[0], -9.0);
  CHECK_EQ(results[1], -18.0);
  CHECK_EQ(results[2], 4.5);
  CHECK_EQ(results[3], sizeof(Sample) - 9.0);
  CHECK_CUDA(cudaFree(results));
}
