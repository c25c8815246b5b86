// Black-Scholes prices of call options, in a grid-stride loop heavy with math functions.
#include "../harness.h"

template <class Real> __host__ __device__ Real callPrice(Real spot, Real strike, Real years) {
  const Real rate = 0.03, volatility = 0.25, half = 0.5, rootHalf = 0.7071067811865476;
  Real spread = volatility * sqrt(years);
  Real upper = (log(spot / strike) + rate * years) / spread + half * spread;
  return half * spot * erfc(-upper * rootHalf) -
         half * strike * exp(-rate * years) * erfc((spread - upper) * rootHalf);
}

__global__ void priceCalls(float *prices, const float *spots, const float *strikes,
                           const float *years, size_t count) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
    prices[i] = callPrice(spots[i], strikes[i], years[i]);
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int count = harness.size(8'000'000, 2000);
  auto spots = harness.randomFloats(count, 20, 80), strikes = harness.randomFloats(count, 20, 80);
  auto years = harness.randomFloats(count, 0.25f, 5);
  bench::Buffer<float> prices(count);
  harness.repeat(
      [&] { priceCalls<<<harness.size(2048, 3), 128>>>(prices, spots, strikes, years, count); });
  prices.download();
  harness.sample(count, [&](size_t i) {
    CHECK_NEAR(prices.host[i], callPrice<double>(spots.host[i], strikes.host[i], years.host[i]),
               1e-4);
  });
}
