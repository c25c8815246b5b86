// Keeps the positive numbers of an array, with a ballot and one atomic per warp.
#include "../harness.h"

__global__ void keepPositive(int *out, int *kept, const int *in, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
  int value = i < count ? in[i] : 0;
  unsigned keepers = __ballot_sync(~0U, value > 0);
  int start = 0;
  if (lane == 0 && keepers)
    start = atomicAdd(kept, __popc(keepers));
  start = __shfl_sync(~0U, start, 0);
  if (value > 0)
    out[start + __popc(keepers & ((1U << lane) - 1))] = value;
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int count = harness.size(10'000'019, 2001);
  bench::Buffer<int> out(count), kept(1);
  bench::Buffer<int> in(count,
                        [&](size_t i) { return harness.randomBits() % 3 ? -int(i) : int(i); });
  harness.repeat([&] {
    kept.clear();
    keepPositive<<<bench::blocksFor(count, 256), 256>>>(out, kept, in, count);
  });
  out.download();
  kept.download();
  // The order is free. Each value is its own index, so it can be ticked off.
  for (int i = 0; i < kept.host[0]; ++i) {
    int value = out.host[i];
    CHECK(value > 0 && value < count && in.host[value] == value);
    in.host[value] = 0;
  }
  for (int left : in.host)
    CHECK(left <= 0);
}
