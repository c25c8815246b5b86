// flags: --extended-lambda --expt-relaxed-constexpr -Werror all-warnings
// __host__ and __device__ are properties of a function, and no part of its signature.
#include "device/expect.h"

#include <type_traits>

#ifndef __WARPCC__
#pragma nv_diag_suppress 550, 20012, 20037, 20040
#endif

__host__ __device__ int twice(int);
int twice(int v) { return 2 * v; }

int thrice(int);
__host__ __device__ int thrice(int v) { return 3 * v; }

template <class T> struct Box {
  __device__ T next(T);
  friend int peek(const Box<int> &);
  T value;
};
template <class T> T Box<T>::next(T v) { return v + 1; }
__device__ int peek(const Box<int> &box) { return box.value; }

template <class T> __device__ int width() { return sizeof(T); }
template <> int width<void>() { return 0; }
template int width<short>();
template <class T> int lane();
template <> __device__ int lane<int>() { return threadIdx.x; }

struct Defaulted {
  __device__ Defaulted() = default;
  __host__ Defaulted(const Defaulted &) = default;
  int x = 5;
};

struct Shape {
  __device__ __noinline__ Shape() {}
  __device__ virtual int sides() = 0;
};
struct Square final : Shape {
  __device__ int sides() override { return 4; }
};
__device__ Shape *volatile escaped;

int hostOnly(int v) { return -v; }
__device__ int deviceOnly(int v) { return v + threadIdx.x; }

#pragma nv_exec_check_disable
template <class T> __host__ __device__ T either(T v, bool onHost) {
  return onHost ? hostOnly(v) : deviceOnly(v);
}

constexpr int positive(int v) { return v > 0 ? v : throw v; }

// The better conversion wins, although the other overload is on the caller's side.
int kind(long) { return 1; }
__device__ float kind(int) { return 2; }
struct Halve {
  __device__ float operator()(int v) const { return v / 2.f; }
};

__global__ void declarations(int three) {
  EXPECT(twice(three) == 6 && thrice(three) == 9);
  Box<int> box{7};
  EXPECT(box.next(three) == 4 && peek(box) == 7);
  EXPECT(width<void>() == 0 && width<short>() == 2 && lane<int>() == 0);
  Defaulted first, copy = first;
  EXPECT(copy.x == 5);
  escaped = new Square;
  EXPECT(escaped->sides() == 4);
  delete static_cast<Square *>(escaped);
  EXPECT(either(three, three == 0) == 3 && positive(three) == 3);

  auto inner = [] __device__() {};
  static_assert(!__nv_is_extended_device_lambda_closure_type(decltype(inner)));
}

template <class F> __global__ void apply(F f) {
  static_assert(__nv_is_extended_device_lambda_closure_type(F));
  EXPECT(f(1) == 8);
}

#ifdef __WARPCC__
// Only the host calls this, so it needs no relocatable code.
template <class F> __host__ __device__ void launchApply(F f) { apply<<<1, 1>>>(f); }
#else
template <class F> void launchApply(F f) { apply<<<1, 1>>>(f); }
#endif

template <class T> void lambdas(T seven) {
  auto device = [=] __device__(int v) -> int { return v + seven; };
  auto both = [] __host__ __device__() {};
  auto plain = [] {};
  static_assert(__nv_is_extended_device_lambda_with_preserved_return_type(decltype(device)));
  static_assert(!__nv_is_extended_host_device_lambda_closure_type(decltype(device)));
  static_assert(__nv_is_extended_host_device_lambda_closure_type(decltype(both)));
  static_assert(!__nv_is_extended_device_lambda_closure_type(decltype(both)));
  static_assert(!__nv_is_extended_host_device_lambda_closure_type(decltype(plain)));
  static_assert(!__nv_is_extended_device_lambda_closure_type(Box<int>));
  both(), plain();
  launchApply(device);
}

int main(int argc, char **) {
  static_assert(std::is_same_v<decltype(deviceOnly(1)), int>);
  static_assert(std::is_same_v<std::invoke_result_t<Halve, int>, float>);
  static_assert(std::is_same_v<decltype(kind(1)), float>);
  CHECK_EQ(twice(2) + thrice(1) + kind(1L), 8);
  CHECK_EQ(Defaulted().x, 5);
  CHECK_EQ(either(3, argc > 0), -3);
  declarations<<<1, 1>>>(3);
  checkExpectations();
  lambdas(7);
  checkExpectations();
}
