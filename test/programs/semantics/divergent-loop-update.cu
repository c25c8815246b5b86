// flags: -O3 -arch=sm_90 -fmad=false
// targets: gpu
// A loop with nested divergent tests around a store runs every iteration in every thread.
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int binsPerAxis = 12, stepCount = 300, walkerCount = 140000;

__host__ __device__ inline void walk(size_t walker, float *__restrict__ position,
                                     const float *__restrict__ stepsU,
                                     const float *__restrict__ stepsV, int *__restrict__ bins,
                                     size_t count, unsigned steps, int side, float limit) {
  float u = position[walker], v = position[walker + count];
  size_t firstBin = walker * side * side;
  for (size_t step = 0; step < steps; ++step) {
    u += stepsU[step * count + walker] / 700.0f - 0.07f;
    v += stepsV[step * count + walker] / 700.0f - 0.07f;
    float fractionU = u - truncf(u), fractionV = v - truncf(v);
    int column = floorf(u), row = floorf(v);
    if (u < side && v < side && u >= 0 && v >= 0)
      if (fractionU * fractionU + fractionV * fractionV <= limit * limit)
        bins[firstBin + row * side + column]++;
  }
  position[walker] = u;
  position[walker + count] = v;
}

__global__ void walkKernel(float *__restrict__ position, const float *__restrict__ stepsU,
                           const float *__restrict__ stepsV, int *__restrict__ bins, size_t count,
                           unsigned steps, int side, float limit) {
  size_t walker = blockDim.x * blockIdx.x + threadIdx.x;
  if (walker < count)
    walk(walker, position, stepsU, stepsV, bins, count, steps, side, limit);
}

template <class T> T *copyToDevice(const std::vector<T> &host) {
  T *device = nullptr;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

int main(int argc, char **) {
  size_t inputCount = size_t(stepCount) * walkerCount;
  std::vector<float> input(2 * inputCount), position(2 * walkerCount, 6.0f);
  unsigned state = 1, steps = stepCount + 1 - argc;
  for (float &value : input)
    value = ((state = state * 1664525u + 1013904223u) >> 8) % 99;
  int side = binsPerAxis + 1 - argc;
  std::vector<int> expected(size_t(walkerCount) * side * side), actual(expected.size());
  float *deviceInput = copyToDevice(input), *devicePosition = copyToDevice(position);
  int *deviceBins = copyToDevice(actual);
  for (size_t walker = 0; walker < walkerCount; ++walker)
    walk(walker, position.data(), input.data(), input.data() + inputCount, expected.data(),
         walkerCount, steps, side, 0.6f);

  walkKernel<<<(walkerCount + 255) / 256, 256>>>(devicePosition, deviceInput,
                                                 deviceInput + inputCount, deviceBins, walkerCount,
                                                 steps, side, 0.6f);
  if (cudaMemcpy(actual.data(), deviceBins, actual.size() * sizeof(int), cudaMemcpyDeviceToHost))
    return 2;
  size_t mismatchCount = 0;
  for (size_t i = 0; i < actual.size(); ++i)
    mismatchCount += actual[i] != expected[i];
  std::printf("%zu mismatches\n", mismatchCount);
  return mismatchCount != 0;
}
