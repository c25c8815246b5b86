// flags: -arch=sm_90 -w --expt-relaxed-constexpr
// Programs that any compiler builds, and that count on what nvcc makes of them.
#include "device/expect.h"

#include <climits>
#include <new>
#include <string_view>

__device__ int markWithoutReturn(int *place, int n) {
  if (n > 100)
    return 0;
  *place = n;
}

__global__ void undefinedInCpp(int *words, int three) {
  float big = 3e10f;
  EXPECT((int)big == INT_MAX && (int)(-big * three) == INT_MIN && (unsigned)-big == 0);
  if (threadIdx.x == 0)
    markWithoutReturn(words + 1, three);
  __syncwarp();
  EXPECT(words[1] == 3);
  int slot;
  if (threadIdx.x == 0)
    slot = atomicAdd(words, 1) + 5;
  EXPECT(__shfl_sync(~0u, slot, 0) == 5 && words[0] == 1);
}

__global__ void restrictAcrossBarriers(int *__restrict__ words) {
  words[threadIdx.x] = 1;
  __syncthreads();
  words[threadIdx.x ^ 1] += 1;
  __syncthreads();
  EXPECT(words[threadIdx.x] == 2);
}

__global__ void cacheHints(int *words, int three) {
  __stcs(words + 1, three);
  __stwt(words + 2, 1);
  __threadfence();
  EXPECT(__ldcs(words + 1) + __ldcg(words + 2) == 4);
  int before = __ldcg(words + 3);
  words[3] = before + 5;
  __threadfence();
  EXPECT(__ldcg(words + 3) == before + 5);
}

__global__ void arithmetic(int three) {
  for (int i = 0; i < 2000; ++i) {
    float x = three + i * .37f;
    EXPECT(sqrtf(x) == (float)__dsqrt_rn(x));
  }
  EXPECT(__builtin_logb(16. * three) == 5 && __builtin_expf(0.f * three) == 1);
  EXPECT(__builtin_powf(three, 2.5f) > 15.58f && __builtin_tanh(99. * three) == 1);

  __int128 wide = (__int128(three) << 100) + 7;
  EXPECT(wide / (__int128(three) << 98) == 4 && wide % (three * 5) == 10);
  EXPECT(double(wide) == 0x3p100 && __int128(-0x1p90f * three) == -(__int128(3) << 90));
  // One past the midpoint of two floats, by a bit that is far below them.
  EXPECT(float((__int128(three - 2) << 100) + (__int128(1) << 76) + 1) == 0x1.000002p100f);
  EXPECT(double(-wide) == -0x3p100 && (unsigned __int128)(0x1p126 * three) >> 126 == 3);
  long double extended = three;
  EXPECT(double(extended * 1.5L) == 4.5);
}

#ifdef __WARPCC__
__global__ void libraryBuiltins(int three) {
  std::string_view tail = "abcdef" + three;
  EXPECT(tail == "def" && tail < "deg" && tail.find('f') == 2 && tail.find('a') == tail.npos);
  EXPECT(__builtin_powi(2., -three) == .125);
}
#endif

struct alignas(32) Block {
  int value = 6;
};

__global__ void objects(int *words, int three) {
  Block *one = new Block, *many = new Block[three];
  int *zeros = new int[three]();
  EXPECT(one->value + many[2].value + zeros[2] == 12);
  EXPECT(size_t(one) % 32 == 0 && size_t(many) % 32 == 0);
  delete one;
  delete[] many;
  delete[] zeros;
  EXPECT(*new (words) int(three) == 3);

  __builtin_assume(three > 0);
  int *aligned = static_cast<int *>(__builtin_assume_aligned(words + 1, 16, 4));
  EXPECT(aligned[-1] == 3 && __builtin_expect(three, 0) == 3);
  auto *scratch = static_cast<volatile int *>(alloca(three * sizeof(int)));
  scratch[three - 1] = 4;
  EXPECT(scratch[2] == 4);
}

int main() {
  int *words;
  CHECK_CUDA(cudaMalloc(&words, 256));
  CHECK_CUDA(cudaMemset(words, 0, 256));
  undefinedInCpp<<<1, 32>>>(words, 3);
  restrictAcrossBarriers<<<1, 64>>>(words);
  cacheHints<<<1, 1>>>(words, 3);
  arithmetic<<<1, 1>>>(3);
#ifdef __WARPCC__
  libraryBuiltins<<<1, 1>>>(3);
#endif
  objects<<<1, 1>>>(words, 3);
  checkExpectations();
  CHECK_CUDA(cudaFree(words));
}
