// Prefix sums of runs of 2048 numbers, with CUB's block load, scan and store.
#include "../harness.h"

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

constexpr int threads = 256, perThread = 8, run = threads * perThread;

__global__ void scanRuns(int *out, const int *in, int count) {
  using Load = cub::BlockLoad<int, threads, perThread, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, threads>;
  using Store = cub::BlockStore<int, threads, perThread, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } scratch;
  int start = blockIdx.x * run, items[perThread];
  Load(scratch.load).Load(in + start, items, count - start, 0);
  __syncthreads();
  Scan(scratch.scan).InclusiveSum(items, items);
  __syncthreads();
  Store(scratch.store).Store(out + start, items, count - start);
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int count = harness.size(16'000'000, 3000);
  bench::Buffer<int> out(count), in(count, [&](size_t) { return harness.randomBits() % 1000; });
  harness.repeat([&] { scanRuns<<<bench::blocksFor(count, run), threads>>>(out, in, count); });
  out.download();
  for (int i = 0; i < count; ++i)
    CHECK_EQ(out.host[i], in.host[i] + (i % run ? out.host[i - 1] : 0));
}
