// Each kernel is vectorised, and leaves the same bits on both engines for blocks of several shapes.
// RUN: %warpcc --cpu --cpu-remarks --verify-ir -arch=sm_90 -I%root/test/programs %s -o %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=reference
// RUN: env WARPCC_CPU_ENGINE=reference %t > %t.reference
// RUN: %t > %t.vector
// RUN: diff %t.reference %t.vector
// RUN: env WARPCC_CPU_ENGINE=avx2 %t | diff %t.reference -
// RUN: %warpcc --cpu -Xcompiler -march=native --verify-ir -arch=sm_90 -I%root/test/programs %s -o %t
// RUN: %t | diff %t.reference -
// CHECK-COUNT-14: runs on the vector engine

#include "check.h"

#include <sys/mman.h>

constexpr unsigned count = 1 << 14, everyLane = ~0U;

__device__ unsigned rankInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ unsigned blockSize() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ unsigned rank() { return blockIdx.x * blockSize() + rankInBlock(); }

// Values that are uniform within a loop or a branch, but not after it.
__global__ void branches(unsigned *out, const unsigned *in) {
  unsigned own = in[rank()], sum = 0, turn = 0, last = 0;
  for (; turn < own % 11; ++turn) {
    last = in[turn];
    if ((own >> turn & 3) == 0)
      continue;
    for (unsigned inner = 0; inner < last % 5; ++inner) {
      if (in[inner + turn] % 17 == own % 17)
        goto found;
      sum += in[inner];
    }
    if (sum % 13 == 0)
      break;
    if (last % 3 == 0 && own % 7 == 0)
      return;
  }
  sum ^= in[99];
found:
  switch (own >> 20 & 7) {
  case 0:
    last = in[7];
    break;
  case 3:
    sum += in[last % 64];
    [[fallthrough]];
  case 5:
    out[count / 2 + rank()] = turn;
    break;
  default:
    break;
  }
  out[rank()] = sum * 31 + turn * 7 + last;
}

// Indices that look consecutive, and stop being so in the middle of a SIMD group.
__global__ void indices(unsigned *out, const unsigned *in) {
  int i = rank();
  unsigned row = 30 + in[0] % 20, sum = in[static_cast<unsigned char>(i + row)];
  sum = sum * 3 + in[200 + static_cast<signed char>(i + row)];
  sum = sum * 3 + in[i % row] + in[i / row] + in[(i + row) & 63] + in[(i + row) >> 6];
  sum = sum * 3 + in[100 + (i - 70) / int(row)] + in[100 + (i - 70) % int(row)];
  sum = sum * 3 + in[min(max(i - 5, 0), 300)] + in[count - 1 - i] + in[i * 7];
  int lane = threadIdx.x % 32;
  sum =
      sum * 3 + in[lane * int(row)] + in[lane * lane] + in[(1U << lane) % 1000] + in[2 << lane / 4];
  if (unsigned(i) >= row)
    sum += in[unsigned(i) - row];
  for (size_t k = i; k < count; k += 1000 + row)
    sum += in[k];
  out[i] = sum;
}

// The buffers end at an unmapped page, which an idle lane must not touch.
__global__ void edges(unsigned *out, const unsigned *in) {
  unsigned i = rank();
  if (i < 77)
    out[count - 77 + i] = in[count - 77 + i] + in[count - 77 * 3 + i * 3 + 2];
  if (i < 64)
    out[i] = in[count - 64 * 2 + i * 2 + 1] + in[count - 64 * 4 + i * 4 + 3];
}

__global__ void widths(unsigned *out, const unsigned *in) {
  unsigned i = rank();
  auto bytes = reinterpret_cast<const unsigned char *>(in);
  uint4 four = reinterpret_cast<const uint4 *>(in)[i];
  uint2 two = __ldg(reinterpret_cast<const uint2 *>(in) + i);
  reinterpret_cast<uint4 *>(out)[i] = {four.w, four.x + two.y, four.y, four.z ^ two.x};
  if (four.x % 4 != 0 || blockIdx.x == 1)
    reinterpret_cast<unsigned char *>(out + count / 2)[i] = bytes[i] + bytes[i * 3];
  reinterpret_cast<double *>(out + count / 4 * 3)[i] = reinterpret_cast<const short *>(in)[i] / 3.0;
}

__global__ void numbers(unsigned *out, const unsigned *in) {
  unsigned a = in[rank()], b = in[rank() + 1] >> a % 40;
  float any = __uint_as_float(a), small = int(a) * 0x1p-28f;
  unsigned long long wide = 1ULL * a * a;
  unsigned results[] = {a / b + a % b,
                        unsigned(int(a) / int(b * (a & 2 ? -1 : 1)) + int(a) % 7),
                        unsigned(wide / b + __umul64hi(wide, wide)),
                        unsigned(int(any)) + __float2uint_rz(any) * 3,
                        __popc(a) + __clz(b) + __brev(a),
                        __float_as_uint(expf(small) + sqrtf(fabsf(small))),
                        __float_as_uint(fmaxf(any, small)),
                        __float_as_uint(logf(b + 1.0f) + __sinf(small))};
  for (unsigned k = 0; k < 8; ++k)
    out[k * (count / 8) + rank()] = results[k];
}

__global__ void locals(unsigned *out, const unsigned *in) {
  unsigned words[20], own = in[rank()];
  union {
    unsigned char bytes[12];
    unsigned words[3];
  } mixed = {};
  for (unsigned k = 0; k < 20 - in[0] / ~0U; ++k)
    words[k] = own * k;
  mixed.bytes[own % 12] = 9;
  __syncthreads();
  words[own % 20] += mixed.words[own / 16 % 3];
  out[rank()] = words[own % 20] + words[in[1] % 20];
}

__global__ void barriers(unsigned *out, const unsigned *in) {
  __shared__ unsigned tile[1024];
  unsigned own = in[rank()], i = rankInBlock(), size = blockSize() - 3;
  if (i >= size)
    return;
  for (unsigned step = 1; step < size; step *= 2) {
    tile[i] = own;
    __syncthreads();
    if (i >= step)
      own += tile[i - step];
    own += __syncthreads_count(own & 1);
  }
  out[rank()] = own + 2 * __syncthreads_and(i < size) + 4 * __syncthreads_and(i != 2) +
                8 * __syncthreads_or(i == 2);
}

__global__ void atomics(unsigned *out, const unsigned *in) {
  __shared__ unsigned bins[4];
  unsigned own = in[rank()], i = rankInBlock();
  if (i < 4)
    bins[i] = 0;
  __syncthreads();
  atomicAdd(&bins[own % 4], 1);
  if (own & 8) {
    atomicAdd(out, own);
    atomicMin(reinterpret_cast<int *>(out + 1), int(own));
    atomicAdd(reinterpret_cast<float *>(out + 2), float(own % 100));
    atomicCAS(out + 100 + rank(), 0, own);
    unsigned seen = 0, expected = 0;
    do {
      expected = seen;
      seen = atomicCAS(out + 20, expected, expected * (own | 1) + (own | 1) - 1);
    } while (seen != expected);
  }
  out[count / 2 + atomicAdd(out + 3, 1)] = 1;
  __syncthreads();
  atomicXor(out + 4 + own % 8, bins[i % 4]);
}

__global__ void exchanges(unsigned *out, const unsigned *in) {
  unsigned own = in[rank()], lane = rankInBlock() % 32, half = lane < 16 ? 0xffff : 0xffff0000;
  if (rankInBlock() >= blockSize() / 32 * 32)
    return;
  unsigned sum = __shfl_sync(everyLane, own, own >> 8) + __shfl_sync(everyLane, own, in[0]);
  sum += __shfl_down_sync(everyLane, sum, 3, 8) + __shfl_up_sync(everyLane, sum, in[1] % 8);
  sum += __shfl_xor_sync(half, 1ULL * own * own, 5) >> 20;
  sum += __ballot_sync(half, own & 1) + __ballot_sync(everyLane, own & 2);
  sum += __match_any_sync(everyLane, own % 5) + __any_sync(everyLane, own % 50 == 0);
  sum += __reduce_add_sync(half, own) + __reduce_min_sync(everyLane, int(own));
  if (own & 4)
    sum += __ballot_sync(__activemask(), own & 16);
  out[rank()] = sum;
}

__global__ void inStep(unsigned *out, const unsigned *in) {
  __shared__ volatile unsigned tile[1024 + 16];
  unsigned i = rankInBlock();
  tile[i] = in[rank()];
  __syncthreads();
  for (unsigned step = 16; step > 0; step /= 2)
    if (i % 32 < step && i + step < blockSize())
      tile[i] = tile[i] + tile[i + step];
  out[rank()] = tile[i];
}

// Its SIMD groups span blocks.
__global__ void acrossBlocks(unsigned *out, const unsigned *in) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, row = threadIdx.z * blockDim.y + threadIdx.y;
  size_t far = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  int i = row * (gridDim.x * blockDim.x) + x, low = in[0] % 40, high = 50 + in[1] % 200;
  unsigned sum = in[far] + reinterpret_cast<const unsigned char *>(in)[i];
  if (x >= low && x < high)
    sum += in[x - low] * in[high - x];
  if (high - x <= row || x == low + 1)
    sum ^= in[2 * x + row];
  if (far > in[2] % 99 + size_t(row) && unsigned(x) - low != 5)
    sum += in[far * 3];
  for (int k = x; k > low; k -= high)
    sum += in[k];
  out[i] = sum;
}

// Too long to unroll, with variables that are cleared, copied, and used in pieces of two sizes.
__global__ void longArrays(unsigned *out, const unsigned *in) {
  struct Table {
    unsigned words[40];
    double total;
  } first = {}, second;
  unsigned own = in[rank()];
#pragma unroll
  for (unsigned k = 0; k < 400; ++k) {
    first.words[k % 40] += own * k ^ in[k] >> 3;
    first.total += own >> k % 32;
  }
  second = first;
  ++first.words[own % 40];
  second.words[in[3] % 40] = unsigned(second.total / 1000);
  out[rank()] = first.words[in[2] % 40] + second.words[own / 64 % 40];
}

__global__ void series(unsigned *out, const unsigned *in) {
  float x = int(in[rank()]) * 0x1p-24f;
  float results[] = {__sinf(x), __cosf(x), exp2f(x), expf(x), rsqrtf(fabsf(x)), __tanhf(x / 9)};
  for (unsigned k = 0; k < 6; ++k)
    out[k * (count / 8) + rank()] = __float_as_uint(results[k]);
}

// Each lane gets a number of its own, though the order is open.
__global__ void tickets(unsigned *out, const unsigned *in) {
  if (in[rank()] % 3)
    ++out[100 + atomicAdd(out, 2)];
}

static unsigned *beforeUnmappedPage() {
  constexpr size_t bytes = count * sizeof(unsigned), page = 4096;
  auto *memory = static_cast<char *>(
      mmap(nullptr, bytes + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  CHECK_EQ(mprotect(memory + bytes, page, PROT_NONE), 0);
  return reinterpret_cast<unsigned *>(memory);
}

int main() {
  unsigned *in = beforeUnmappedPage(), *out = beforeUnmappedPage();
  unsigned long long state = 1;
  for (unsigned i = 0; i < count; ++i)
    in[i] = (state = state * 6364136223846793005ULL + 1442695040888963407ULL) >> 32;
  int index = 0;
  for (auto *kernel : {branches, indices, edges, widths, numbers, locals, barriers, atomics,
                       exchanges, inStep, acrossBlocks, longArrays, series, tickets}) {
    for (dim3 block : {dim3(256), dim3(77), dim3(16, 16), dim3(5, 3, 3), dim3(64, 2, 2)}) {
      memset(out, 0, count * sizeof(unsigned));
      kernel<<<5, block>>>(out, in);
      CHECK_LAUNCH();
      unsigned long long digest = 0;
      for (unsigned i = 0; i < count; ++i)
        digest = (digest + out[i]) * 1099511628211ULL;
      CHECK(digest != 0);
      printf("kernel %d, block %u %u %u: %llx\n", index, block.x, block.y, block.z, digest);
    }
    ++index;
  }
}
