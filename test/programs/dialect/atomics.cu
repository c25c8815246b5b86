// flags: -arch=sm_90
// Each atomic has the width and the signedness of its operand.
#include "device/expect.h"

constexpr int threads = 64;
#define RELAXED __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE

template <class T> __device__ T cell;

template <class T> __device__ void compareAcrossSign() {
  constexpr T allOnes = T(-1), larger = allOnes > 1 ? allOnes : 1,
              smaller = allOnes > 1 ? 1 : allOnes;
  T *at = &cell<T>;
#define EXPECT_UPDATE(call, result) *at = 1, call, EXPECT(*(volatile T *)at == (result))
  EXPECT_UPDATE(atomicMax(at, allOnes), larger);
  EXPECT_UPDATE(atomicMin(at, allOnes), smaller);
  EXPECT_UPDATE(atomicMax_block(at, allOnes), larger);
  EXPECT_UPDATE(atomicMin_block(at, allOnes), smaller);
  EXPECT_UPDATE(atomicMax_system(at, allOnes), larger);
  EXPECT_UPDATE(atomicMin_system(at, allOnes), smaller);
  EXPECT_UPDATE(__nv_atomic_max(at, allOnes, RELAXED), larger);
  EXPECT_UPDATE(__nv_atomic_min(at, allOnes, __NV_ATOMIC_SEQ_CST), smaller);
  if constexpr (sizeof(T) == 4 || allOnes > 1) // nvcc has none for long long.
    EXPECT_UPDATE(__nv_atomic_sub(at, 2, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK), allOnes);
  EXPECT_UPDATE(__nv_atomic_or(at, 6, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_CLUSTER), 7);
  EXPECT_UPDATE(__nv_atomic_xor(at, 3, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_THREAD), 2);
  EXPECT_UPDATE(__nv_atomic_and(at, 2, RELAXED), 0);
}

template <class T> __device__ void moveWhole(T first, T second) {
  T *at = &cell<T>, seen;
#ifdef __WARPCC__
  __nv_atomic_store_n(at, first, __NV_ATOMIC_SEQ_CST);
#else // For that, nvcc 13.0 writes PTX that ptxas refuses.
  __nv_atomic_store_n(at, first, __NV_ATOMIC_RELEASE);
#endif
  EXPECT(__nv_atomic_load_n(at, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE) == first);
  __nv_atomic_store(at, &second, RELAXED);
  __nv_atomic_load(at, &seen, RELAXED);
  EXPECT(seen == second);
  if constexpr (sizeof(T) >= 2) {
    T expected = first;
    EXPECT(!__nv_atomic_compare_exchange_n(at, &expected, first, false, __NV_ATOMIC_RELEASE,
                                           __NV_ATOMIC_ACQUIRE));
    EXPECT(expected == second);
    EXPECT(__nv_atomic_compare_exchange(at, &expected, &first, true, __NV_ATOMIC_RELAXED, RELAXED));
  }
  if constexpr (sizeof(T) >= 4) {
    EXPECT(__nv_atomic_exchange_n(at, second, RELAXED) == first);
    __nv_atomic_exchange(at, &first, &seen, RELAXED);
    EXPECT(seen == second);
  }
}

__global__ void alone() {
  compareAcrossSign<int>();
  compareAcrossSign<unsigned>();
  compareAcrossSign<long long>();
  compareAcrossSign<unsigned long long>();
  moveWhole<signed char>(-1, 2);
  moveWhole<unsigned short>(0xffff, 2);
  moveWhole<int>(-1, 2);
  moveWhole<long>(1L << 40, 2);
  moveWhole<__int128>(__int128(1) << 100, 2);
}

__global__ void together() {
  __shared__ int tickets;
  if (threadIdx.x == 0)
    tickets = 0;
  __syncthreads();
  EXPECT(__nv_atomic_fetch_add(&tickets, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK) <
         threads);
  __nv_atomic_add(&cell<float>, .5f, RELAXED);
  __nv_atomic_sub(&cell<double>, .25, RELAXED);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
  __syncthreads();
  EXPECT(tickets == threads && cell<float> == threads / 2 && cell<double> == -threads / 4);
}

int main() {
  alone<<<1, 1>>>();
  together<<<1, threads>>>();
  checkExpectations();
}
