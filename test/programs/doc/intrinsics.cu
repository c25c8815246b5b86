// flags: -arch=sm_80
#include "claims.h"

#include <limits.h>

#define SURE(...) (bool(__VA_ARGS__) ? void() : void(*failedLine = __LINE__))

constexpr unsigned everyLane = 0xffffffff;

__global__ void positions(int *failedLine, int *seen) {
  SURE(blockDim.x == 8 && blockDim.y == 8 && blockDim.z == 1 && gridDim.x == 3 && gridDim.y == 1);
  int thread = threadIdx.y * blockDim.x + threadIdx.x;
  SURE(__shfl_sync(everyLane, thread, 0) == thread / warpSize * 32);
  SURE(threadIdx.x > 0 || threadIdx.x - 1 == UINT_MAX);
  ++seen[blockIdx.x * 64 + thread];
}

__global__ void barriers(int *failedLine) {
  __shared__ unsigned tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  __syncwarp();
  SURE(tile[t ^ 1] == (t ^ 1));
  __syncthreads();
  SURE(tile[63 - t] == 63 - t);
  SURE(__syncthreads_count(t < 40) == 40);
  SURE(!__syncthreads_and(t < 40));
  SURE(__syncthreads_or(t == 40));
}

__global__ void warps(int *failedLine) {
  int lane = threadIdx.x, total = lane;
  SURE(__shfl_sync(everyLane, lane, 9, 8) == lane / 8 * 8 + 1);
  SURE(__shfl_down_sync(everyLane, lane, 3) == (lane < 29 ? lane + 3 : lane));
  SURE(__shfl_up_sync(everyLane, lane, 3) == (lane >= 3 ? lane - 3 : lane));
  for (int step = 16; step > 0; step /= 2)
    total += __shfl_xor_sync(everyLane, total, step);
  SURE(total == 496);
  SURE(__reduce_add_sync(everyLane, 0x08000001U) == 32);
  SURE(__all_sync(everyLane, lane < 32));
  SURE(!__any_sync(everyLane, lane == 32));
  SURE(__ffs(__match_any_sync(everyLane, lane % 4)) - 1 == lane % 4);
  SURE(__activemask() >> lane & 1);
  unsigned mask = __ballot_sync(everyLane, lane < 5);
  SURE(mask == 31);
  if (lane < 5)
    SURE(__shfl_sync(mask, lane + 1, 0) == 1);
}

/// The last block to finish sees what every block wrote.
__global__ void fences(int *failedLine, volatile int *partial, int *finished) {
  partial[blockIdx.x] = 1;
  __threadfence_block();
  __threadfence_system();
  __threadfence();
  if (atomicAdd(finished, 1) != gridDim.x - 1)
    return;
  __threadfence();
  for (int block = 0; block < gridDim.x; ++block)
    SURE(partial[block] == 1);
}

__global__ void atomics(int *failedLine, int *p) {
  unsigned *u = reinterpret_cast<unsigned *>(p);
  SURE(atomicExch(p, 10) == 0 && atomicSub(p, 3) == 10 && atomicAnd(p, 5) == 7);
  SURE(atomicOr(p, 8) == 5 && atomicXor(p, 1) == 13 && atomicMin(p, -1) == 12);
  SURE(atomicMax(u, 5U) == UINT_MAX && atomicMax(p, 5) == -1 && *p == 5);
  SURE(atomicInc(u, 9) == 5 && atomicInc(u, 6) == 6 && atomicDec(u, 6) == 0 && *p == 6);
  SURE(atomicCAS(p, 1, 2) == 6 && atomicCAS(p, 6, 2) == 6 && *p == 2);
}

/// `one` and `zero` keep the compiler from working the answers out.
__global__ void arithmetic(int *failedLine, const int *zeros, float one) {
  int zero = __ldg(zeros);
  SURE(__popc(~zero) == 32 && __ffs(zero) == 0 && __ffs(zero + 1) == 1 && __clz(zero) == 32);
  SURE(__brev(zero + 1) == 1U << 31 && __umulhi(~zero, 4) == 3 &&
       __mul24(zero + 0x1000002, 3) == 6);
  SURE(__float_as_int(one) == 0x3f800000 && __int_as_float(zero + 0x3f800000) == 1);
  SURE(__float2int_rn(2.5F * one) == 2 && __float2int_rn(3.5F * one) == 4);
  SURE(__saturatef(2 * one) == 1 && __saturatef(__int_as_float(~zero)) == 0);
  float near = one + 0x1p-12F;
  SURE(fmaf(near, near, -one - 0x1p-11F) == 0x1p-24F);
  SURE(__fadd_rn(__fmul_rn(near, near), -one - 0x1p-11F) == 0);
  SURE(isinf(rsqrtf(zero)));

  float x = (int(threadIdx.x) - 127.5F) / 41;
  auto ulps = [](float got, double want) { return fabs(got - want) / ldexp(1., ilogb(want) - 23); };
  SURE(ulps(__fdividef(one, x), 1 / double(x)) <= 2);
  SURE(ulps(rsqrtf(fabsf(x)), 1 / sqrt(fabs(double(x)))) <= 2);
  SURE(ulps(__expf(8 * x), exp(8.0 * x)) <= 2 + 1.2 * fabsf(8 * x));
  SURE(fabs(__sinf(x) - sin(double(x))) < 1e-6 && fabs(__cosf(x) - cos(double(x))) < 1e-6);
}

__global__ void services(int *failedLine) {
  long long before = clock64();
  SURE(printf("%s %d\n", "printed", 1) == 2);
  SURE(clock64() >= before);
}

int main() {
  int *failedLine = managed<int>(1), *seen = managed<int>(192);
  auto finish = [&] {
    WORKS(cudaGetLastError());
    WORKS(cudaDeviceSynchronize());
    expect(*failedLine == 0, true, "the claim", *failedLine);
    *failedLine = 0;
  };
  positions<<<3, dim3(8, 8)>>>(failedLine, seen);
  finish();
  for (int i = 0; i < 192; ++i)
    HOLDS(seen[i] == 1);
  barriers<<<1, 64>>>(failedLine);
  finish();
  warps<<<1, 32>>>(failedLine);
  finish();
  fences<<<200, 1>>>(failedLine, managed<int>(200), managed<int>(1));
  finish();
  atomics<<<1, 1>>>(failedLine, managed<int>(1));
  finish();
  arithmetic<<<1, 256>>>(failedLine, managed<int>(1), 1);
  finish();
  services<<<1, 1>>>(failedLine);
  finish();
  return failures;
}
