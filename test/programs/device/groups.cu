// flags: -arch=sm_90
// Cooperative groups, clusters, and libcu++'s atomics and barriers, from NVIDIA's headers.
#include "expect.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>
#include <cuda/barrier>

namespace cg = cooperative_groups;

__global__ void tiles() {
  cg::thread_block block = cg::this_thread_block();
  int rank = block.thread_rank();
  auto eight = cg::tiled_partition<8>(block);
  EXPECT(cg::reduce(eight, float(rank), cg::plus<float>()) == rank / 8 * 64 + 28);
  auto twoWarps = cg::tiled_partition<64>(block);
  EXPECT(cg::reduce(twoWarps, rank, cg::greater<int>()) == (rank | 63));
  auto third = cg::labeled_partition(cg::tiled_partition<32>(block), rank % 32 % 3);
  EXPECT(third.thread_rank() == rank % 32 / 3 && third.shfl(rank % 32, 0) == rank % 32 % 3);
}

__global__ void aggregatedIncrement(int *counter, int *slots) {
  if (threadIdx.x % 3 != 0)
    return;
  cg::coalesced_group group = cg::coalesced_threads();
  int first = group.thread_rank() == 0 ? atomicAdd(counter, group.size()) : 0;
  ++slots[group.shfl(first, 0) + group.thread_rank()];
}

__global__ void rotateAcrossGrid(int *values) {
  cg::grid_group grid = cg::this_grid();
  int rank = grid.thread_rank(), size = grid.size(), value = rank;
  for (int round = 0; round < 3; ++round) {
    values[rank] = value;
    grid.sync();
    value = values[(rank + 64) % size];
    grid.sync();
  }
  EXPECT(value == (rank + 192) % size);
}

__global__ void __cluster_dims__(2, 2, 1) readNeighbour() {
  __shared__ unsigned own;
  cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x == 0)
    own = blockIdx.y * 10 + blockIdx.x;
  cluster.sync();
  EXPECT(cluster.num_blocks() == 4 && cluster.block_rank() == blockIdx.y % 2 * 2 + blockIdx.x % 2);
  EXPECT(*cluster.map_shared_rank(&own, cluster.block_rank() ^ 3) ==
         (blockIdx.y ^ 1) * 10 + (blockIdx.x ^ 1));
  cluster.sync();
}

__global__ void libraryAtomics(cuda::atomic<int> *turn, cuda::atomic<short> *narrow, float *sum) {
  narrow->fetch_add(3);
  cuda::atomic_ref<float, cuda::thread_scope_device>(*sum).fetch_add(0.5f);
  if (threadIdx.x != 0)
    return;
  int mine = gridDim.x - 1 - blockIdx.x;
  for (int seen; (seen = turn->load(cuda::memory_order_acquire)) != mine;)
    turn->wait(seen);
  turn->store(mine + 1, cuda::memory_order_release);
  turn->notify_all();
}

__global__ void libraryBarrier(const int *values) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  __shared__ alignas(Barrier) char storage[sizeof(Barrier)];
  __shared__ alignas(16) int tile[64];
  auto &barrier = reinterpret_cast<Barrier &>(storage);
  cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0)
    init(&barrier, 64);
  block.sync();
  cuda::memcpy_async(block, tile, values, cuda::aligned_size_t<16>(sizeof tile), barrier);
  barrier.arrive_and_wait();
  EXPECT(tile[63 - threadIdx.x] == (63 - threadIdx.x < 44));
  barrier.arrive_and_wait();
  tile[threadIdx.x] = threadIdx.x;
  if (threadIdx.x % 2)
    return barrier.arrive_and_drop();
  barrier.wait(barrier.arrive());
  EXPECT(tile[threadIdx.x + 1] == threadIdx.x + 1);
  barrier.arrive_and_wait();
}

int main() {
  tiles<<<2, 128>>>();
  int *slots = managed<int>(64);
  aggregatedIncrement<<<2, 64>>>(managed<int>(), slots);
  libraryBarrier<<<2, 64>>>(slots);
  readNeighbour<<<dim3(4, 2), 32>>>();

  int *values = managed<int>(8 * 64);
  void *arguments[] = {&values};
  CHECK_CUDA(
      cudaLaunchCooperativeKernel(reinterpret_cast<void *>(rotateAcrossGrid), 8, 64, arguments));

  auto *turn = managed<cuda::atomic<int>>();
  auto *narrow = managed<cuda::atomic<short>>(2);
  float *sum = managed<float>();
  libraryAtomics<<<6, 50>>>(turn, narrow, sum);
  checkExpectations();
  CHECK(turn->load() == 6 && narrow->load() == 900 && *sum == 150);
}
