// flags: -arch=sm_90
// Asynchronous copies, whose barriers and pipelines are __shared__ objects with constructors.
#include "device/expect.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

constexpr int threads = 64;
__device__ int numbers[threads];

#pragma nv_diag_suppress static_var_with_dynamic_init
__global__ void copies() {
  __shared__ alignas(16) int staged[4][threads];
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> stages;
  cg::thread_block block = cg::this_thread_block();
  int self = threadIdx.x;
  numbers[self] = self;
  if (self == 0)
    init(&gate, threads);
  block.sync();

  cuda::memcpy_async(block, staged[0], numbers, sizeof numbers, gate);
  gate.arrive_and_wait();

  auto pipeline = cuda::make_pipeline(block, &stages);
  pipeline.producer_acquire();
  cuda::memcpy_async(block, staged[1], numbers, sizeof numbers, pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  pipeline.consumer_release();

  __pipeline_memcpy_async(&staged[2][self], &numbers[self], sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);

  cg::memcpy_async(block, staged[3], numbers, sizeof numbers);
  cg::wait(block);
  for (int *row : staged)
    EXPECT(row[self ^ 33] == (self ^ 33));
}

int main() {
  copies<<<1, threads>>>();
  checkExpectations();
}
