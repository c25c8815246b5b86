// Each fact is broken after launches where it held, and every result is checked against the host.
// RUN: %warpcc %emulated --verify-ir -I%root/test/programs %s -o %t
// RUN: env WARPCC_MULTIPROCESSORS=1 WARPCC_LOG=launch %t 2>&1 | FileCheck %s
// RUN: env WARPCC_VARIANTS=0 WARPCC_LOG=launch %t 2>&1 | FileCheck %s --check-prefix=OFF
// OFF-NOT: variant={{[^g]|ga}}
// OFF: variant=generic {{.*}} WARPCC_VARIANTS is 0
// OFF-NOT: variant={{[^g]|ga}}
#include "Inputs/kernels.h"

#include <thread>

constexpr int poolSize = 1 << 17, A = 0, B = 1 << 15, C = 2 << 15;
static int *pool, expected[poolSize], actual[poolSize];

static void reset() {
  for (int i = 0; i < poolSize; ++i)
    expected[i] = int(i * 2654435761U) >> 22;
  CHECK_CUDA(cudaMemcpy(pool, expected, sizeof expected, cudaMemcpyHostToDevice));
}

static void verify() {
  CHECK_LAUNCH();
  CHECK_CUDA(cudaMemcpy(actual, pool, sizeof actual, cudaMemcpyDeviceToHost));
  for (int i = 0; i < poolSize; ++i)
    CHECK_EQ(actual[i], expected[i]);
  reset();
}

static void tryProduct(int n, int depth, int a) {
  product<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(pool + C, pool + a, pool + B, n,
                                                                depth);
  for (int at = 0; at < n * n; ++at)
    for (int k = 0; k < depth; ++k)
      expected[C + at] += expected[a + at / n * depth + k] * expected[B + k * n + at % n];
  verify();
}

static void tryRowSums(int count, int length, int sums, cudaStream_t stream = nullptr) {
  rowSums<<<(count + 63) / 64, 64, 0, stream>>>(pool + sums, {pool + A, length}, count);
  for (int i = 0; i < count; ++i)
    for (int k = 0; k < length; ++k)
      expected[sums + i] += expected[A + i * length + k];
}

static void tryQuotients(int blocks, int divisor) {
  constexpr int count = 5001;
  quotients<<<blocks, 256>>>(pool + A, pool + A, divisor, count);
  for (int i = 0; i < count; ++i)
    expected[A + i] = expected[A + i] / divisor + i % divisor;
  verify();
}

static void tryPairSums(int threads, int in) {
  constexpr int blocks = 80;
  pairSums<<<blocks, threads>>>(pool + C, pool + in);
  for (int i = 0; i < blocks * 128; ++i)
    if (i % 128 < threads)
      expected[C + i] = expected[in + 2 * i] + expected[in + 2 * i + 1];
  verify();
}

static void tryTiles() {
  // CHECK: product{{.*}} variant=tile4x4_vector
  tryProduct(128, 40, A);
  // Ragged edges. CHECK: variant=tile2x4_vector
  tryProduct(101, 20, A);
  // CHECK: variant=tile4x4 grid
  tryProduct(128, 41, A);
  // CHECK: variant=tile4x4 grid
  tryProduct(128, 40, A + 1);
}

/// The guard remembers its last launch, and may find that memory in use.
static void tryHostThreads() {
  // CHECK-COUNT-200: pairSums{{.*}} variant={{remapped|generic .* not aligned}}
  auto launchMany = [](int in, int out) {
    for (int i = 0; i < 100; ++i)
      pairSums<<<16, 128>>>(pool + out, pool + in);
    for (int i = 0; i < 16 * 128; ++i)
      expected[out + i] = expected[in + 2 * i] + expected[in + 2 * i + 1];
  };
  std::thread misaligned(launchMany, A + 1, B);
  launchMany(A, C);
  misaligned.join();
  verify();
}

static void tryOverlap() {
  // CHECK: rowSums{{.*}} variant=spread_vector
  tryRowSums(100, 200, 100 * 200);
  verify();
  // CHECK: variant=rows
  tryRowSums(500, 40, C);
  verify();
  // The sum is the row's last element. CHECK: variant=generic {{.*}} pointer arguments may overlap
  tryRowSums(1, 200, 199);
  verify();
}

static void tryAllocations() {
  int *indices = nullptr, *sums = nullptr, result = 0;
  CHECK_CUDA(cudaMalloc(&indices, 1024));
  CHECK_CUDA(cudaMalloc(&sums, 1024));
  CHECK_CUDA(cudaMemset(indices, 0, 1024));
  CHECK_CUDA(cudaMemset(sums, 0, 1024));
  // CHECK: gatherSums{{.*}} variant=separate
  gatherSums<<<1, 1>>>(sums + 1, pool, indices + 1, 3);
  // A pointer that is not the start of its allocation may belong to another.
  // CHECK: variant=generic {{.*}} pointer arguments may overlap
  gatherSums<<<1, 1>>>(sums + 2, pool + 1, indices + 1, 3);
  // CHECK: variant=generic {{.*}} pointer arguments may overlap
  gatherSums<<<1, 1>>>(sums + 1, sums + 1, indices + 1, 3);
  CHECK_CUDA(cudaMemcpy(&result, sums + 1, sizeof result, cudaMemcpyDeviceToHost));
  CHECK_EQ(result, expected[0] * 3 * 8);
  CHECK_CUDA(cudaFree(indices));
  CHECK_CUDA(cudaFree(sums));
}

static void tryArithmetic() {
  // CHECK: quotients{{.*}} variant=coarse4
  tryQuotients(20, 7);
  // CHECK: variant=coarse4
  tryQuotients(20, 1);
  // CHECK: variant=generic
  tryQuotients(20, -7);
  // Each thread has two elements. CHECK: variant={{generic|separate}}
  tryQuotients(19, 7);
  // CHECK: pairSums{{.*}} variant=remapped
  tryPairSums(128, A);
  // CHECK: variant=generic {{.*}} not aligned
  tryPairSums(128, A + 1);
  // CHECK: variant=generic {{.*}} the block is not the size
  tryPairSums(64, A);
  // CHECK: histogram{{.*}} variant=gathered
  histogram<<<40, 256>>>(pool + C, pool + A, 10000);
  for (int i = 0; i < 10000; ++i)
    ++expected[C + (expected[A + i] & 8191)];
  verify();
}

static void tryRowFill(int count, int length, int pitch) {
  rowFill<<<1, 32>>>(pool + C, pool + A, count, length, pitch);
  for (int at = 0; at < count * length; ++at)
    expected[C + at / length * length + at % length * pitch] += expected[A + at % length];
  verify();
}

static void tryMirrored(int count, int length, int pitch) {
  mirrored<<<1, 128>>>(pool + C, pool + A, count, length, pitch);
  int *out = expected + C;
  for (int i = 0; i < count; ++i) {
    out[i * pitch + i] = 1;
    for (int j = i + 1; j < length; ++j)
      out[j * pitch + i] = out[i * pitch + j] += expected[A + i] * expected[A + j];
  }
  verify();
}

static void trySplitting() {
  // CHECK: rowFill{{.*}} variant=split
  tryRowFill(31, 101, 1);
  // Every iteration adds to one element. CHECK: variant=generic {{.*}} may write the same place
  tryRowFill(31, 101, 0);
  // CHECK: mirrored{{.*}} variant=split
  tryMirrored(93, 93, 93);
  // CHECK: variant=generic {{.*}} may write the same place
  tryMirrored(1, 93, 92);
}

static void tryFixedGrids() {
  // CHECK: blockSums{{.*}} variant=deep
  // CHECK: variant=generic {{.*}} the loop is short
  for (int length : {32 * 39 + 5, 32 * 7 + 1}) {
    blockSums<<<3, 32>>>(pool + C, pool + A, length);
    for (int k = 0; k < 3 * length; ++k)
      expected[C + k / length] = (k % length ? expected[C + k / length] : 0) + expected[A + k];
    verify();
  }
  // CHECK: swapPairs{{.*}} variant=ahead
  constexpr int count = 70000;
  swapPairs<<<dim3(25, 11), 256>>>(pool, count);
  for (int i = 0; i < count; i += 2)
    std::swap(expected[i], expected[i + 1]);
  verify();
}

static void tryRuntimeRules() {
  // CHECK: variant=generic {{.*}} the launch is invalid
  histogram<<<40, 2048>>>(pool + C, pool + A, 10000);
  CHECK(cudaGetLastError() != cudaSuccess);

  // With the variant's own counters, this would be too much.
  // CHECK: variant=generic {{.*}} shared memory
  histogram<<<40, 256, 40000>>>(pool + C, pool + A, 10000);
  CHECK_LAUNCH();

  // CHECK: variant=generic {{.*}} being captured
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaKernelNodeParams recorded;
  size_t nodes = 1;
  CHECK_CUDA(cudaStreamCreate(&stream));
  CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  tryRowSums(100, 200, C, stream);
  CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
  CHECK_CUDA(cudaGraphGetNodes(graph, &node, &nodes));
  CHECK_CUDA(cudaGraphKernelNodeGetParams(node, &recorded));
  CHECK_EQ(recorded.func, reinterpret_cast<void *>(rowSums));

  // CHECK: variant=tile4x4_vector
  CHECK_CUDA(cudaDeviceReset());
  CHECK_CUDA(cudaMalloc(&pool, sizeof expected));
  reset();
  tryProduct(128, 40, A);
}

int main() {
  CHECK_CUDA(cudaMalloc(&pool, sizeof expected));
  reset();
  tryTiles();
  tryHostThreads();
  tryOverlap();
  tryAllocations();
  tryArithmetic();
  trySplitting();
  tryFixedGrids();
  tryRuntimeRules();
}
