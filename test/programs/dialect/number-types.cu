// flags: -arch=sm_90 --expt-relaxed-constexpr
// The toolkit's narrow floats, its random numbers, and complex numbers.
#include "device/expect.h"

#include <complex>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <curand_kernel.h>

__global__ void narrowFloats(float three) {
  __half2 halves = __hfma2(__floats2half2_rn(three, 1), __float2half2_rn(2), __float2half2_rn(.5f));
  EXPECT(float(halves.x) == 6.5f && float(hsqrt(__half(three * 3))) == 3);
  EXPECT(float(__nv_bfloat16(three + 254)) == 256 && float(__hmax(__nv_bfloat16(three), 1)) == 3);
  EXPECT(float(__nv_fp8_e4m3(three * 1000)) == 448 && float(__nv_fp8_e5m2(three * 3)) == 8);
  __shared__ __half sum;
  sum = 0;
  atomicAdd(&sum, __half(three));
  EXPECT(float(sum) == 3);
}

__global__ void randomNumbers() {
  // The first word that Philox 4x32-10 gives for a zero key and counter, as its authors publish it.
  curandStatePhilox4_32_10_t philox;
  curand_init(0, 0, 0, &philox);
  EXPECT(curand(&philox) == 0x6627e8d5);
  curandState state;
  curand_init(1, 0, 0, &state);
  float sum = 0;
  for (int i = 0; i < 1000; ++i)
    sum += curand_uniform(&state) + curand_normal(&state);
  EXPECT(fabsf(sum - 500) < 150);
}

template <class T> __global__ void complexNumbers(T three) {
#ifdef __WARPCC__
  std::complex<T> z(three, 4), infinite(INFINITY, NAN);
  EXPECT(z * z == std::complex<T>(-7, 24) && z * z / z == z);
  EXPECT(isinf((z * infinite).real()) && z / infinite == T(0) && isinf((z / (z - z)).real()));
  std::complex<T> huge = z * (sizeof(T) == 4 ? T(0x1p100) : T(0x1p1000));
  EXPECT(huge / huge == T(1));
#endif
  EXPECT(cuCabs(cuCmul(make_cuDoubleComplex(three, 4), make_cuDoubleComplex(0, 1))) == 5);
}

int main() {
  narrowFloats<<<1, 1>>>(3);
  randomNumbers<<<1, 1>>>();
  complexNumbers<<<1, 1>>>(3.f);
  complexNumbers<<<1, 1>>>(3.);
  checkExpectations();
}
