// flags: -IInputs/project -Werror all-warnings -Xcompiler -Wall,-Werror
// What nvcc's parser and GCC's let through.
#include "cuda.h"
#include "device/expect.h"

#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12 || defined(__CUDA__) || PROJECT_ANSWER != 4
#error "nvcc's macros, and a project's own headers, must decide what is compiled"
#endif

#pragma nv_diag_suppress 177
#ifndef __WARPCC__
#pragma nv_diag_suppress 2361, 20168
#endif

// clang-format off
__device__ int launches;
template <class T = int> __global__ void count(T step) { atomicAdd(&launches, step); }
#define LAUNCH_TWO(kernel) kernel << < 2, 1 >> > (1)

template <class T> struct Stream { int sum; };
template <class T> int operator<<(Stream<T> &stream, int value) { return stream.sum += value; }
struct Caller { template <class F> explicit Caller(F f) { f(); } };

void testLaunchBrackets() {
  count << < 1, 1 >> > (1);
  count<int> << <dim3(1), 16 >> 3 >> >(1);
#ifdef __WARPCC__
  count < < < 1, 1 > > > (1);
#else
  count<<<1, 1>>>(1);
#endif
  count<<<1, 1 >> > (1);
  LAUNCH_TWO(count);
  Caller(([] { count << < 1, 1 >> > (1); }));
  CHECK_LAUNCH();
  int total = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&total, launches, sizeof total));
  CHECK_EQ(total, 8);

  Stream<Stream<int> > stream{0};
  CHECK_EQ(operator<< <Stream<int> >(stream, 2), 2);
  CHECK_EQ(operator<<<Stream<int>>(stream, 3), 5);
}

constexpr const char towardZero[] = ".rzi";
template <bool Up> struct Rounding { static constexpr const char mode[] = ".rmi"; };
template <> struct Rounding<true> { static constexpr const char mode[] = ".rpi"; };

template <bool Up> __device__ int rounded(float x) {
  int result;
  asm("cvt%1.s32.f32 %0, %2;" : "=r"(result) : "C"(Rounding<Up>::mode), "f"(x));
  return result;
}

__global__ void inlinePtx(int three) {
  int lane, sum, whole;
  asm volatile("mov.u32 %0, %laneid;" : "=r"(lane));
  asm("{ .reg .s32 %t; add.s32 %t, %1, %2; mov.s32 %0, %%t; }" : "=r"(sum) : "r"(three) "r"((4)));
  asm("cvt%2.s32.f32 %0, %1;" : "=r"(whole) : "f"(three + .9f), "C"(towardZero));
  EXPECT(lane == threadIdx.x && sum == 7 && whole == 3);
  EXPECT(rounded<true>(three + .5f) == 4 && rounded<false>(three + .5f) == 3);
}

template <int Count> __device__ int triangle(int n) {
  int sum = 0;
#pragma unroll(Count)
  for (int i = 0; i < n; ++i) sum += i;
  return sum;
}

#pragma nv_diag_suppress 546, 20168, 20058
__global__ void oldHabits(int three) {
  int unused = 1;
  register int sum = 0;
#pragma unroll -1
  for (int i = 0; i < three; ++i) sum += i;
#pragma unroll
  sum += triangle<-1>(three) + triangle<2>(three);
  EXPECT(sum == 9);
  int2 narrowed{three, threadIdx.x};
  float converted[1] = {three};
  EXPECT(narrowed.x + narrowed.y == 3 && converted[0] == 3);
  switch (three) {
  case 2: int bypassed = 1; sum = bypassed; break;
  case 3: bypassed = 2; sum = bypassed;
  }
  EXPECT(sum == 2);
}

template <class T> struct Base { __device__ T next(T value) { return value + 1; } };
template <class T> struct Derived : Base<T> { __device__ T skip(T value) { return next(next(value)); } };
template <class T> struct Scale { template <int By> static __device__ T up(T value) { return value * By; } };
template <class T> __device__ T doubled(T value) { return Scale<T>::up<2>(value); }
#ifdef __WARPCC__ // nvcc leaves this to GCC, which wants -fpermissive.
struct Qualified { __device__ int Qualified::one() { return 1; } };
#else
struct Qualified { __device__ int one() { return 1; } };
#endif

#pragma nv_diag_suppress 767, 1143, 1769
template <class Pointer> __device__ Pointer advance(Pointer memory, int bytes) { return memory += bytes; }

__global__ void habitsFromC(int three) {
  __align__(16) char buffer[16];
  void *start = buffer;
  const void *end = advance(start + 1, three);
  EXPECT(end == buffer + 4 && start > 0 && (unsigned)end % 16 == 4);
#ifdef __WARPCC__
  EXPECT(end - start == 4);
#endif
  EXPECT(Derived<int>().skip(three) == 5 && Qualified().one() == 1 && doubled(three) == 6);
}
// clang-format on

template <class T> void testVariableLengthArrays(int length) {
  for (int round = 0; round < 2; ++round) {
    T zeros[length] = {0}, counted[length] = {7, T(length)};
    T table[length][2] = {};
    CHECK(zeros[length - 1] == 0 && table[length - 1][1] == 0);
    CHECK(counted[0] == 7 && counted[1] == length && counted[2] == 0);
    zeros[length - 1] = counted[2] = table[length - 1][1] = 1;
  }
}

int main(int argc, char **) {
  testLaunchBrackets();
  inlinePtx<<<1, 32>>>(3);
  oldHabits<<<1, 1>>>(3);
  habitsFromC<<<1, 1>>>(3);
  checkExpectations();
  testVariableLengthArrays<short>(argc + 2);
  // nvcc declares these in every source.
  CHECK(time(nullptr) > 0 && strlen("ab") == 2 && isdigit('1'));
  CHECK(min(-argc, 2) == -1 && max(1.5f, 2.5f) == 2.5f && min(1u, 2u) == 1 && rsqrt(4.) == .5);
}
