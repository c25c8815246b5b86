// The part of the C library that device code can call.
//
// The toolkit redeclares these functions as __host__ __device__, which Clang refuses once the C
// library has declared them for the host. So those two headers of the toolkit are skipped, and each
// function gets a __device__ overload instead. The overloads come first, so that the C++ library's
// using-declarations carry them into namespace std.
#pragma once

#define __COMMON_FUNCTIONS_H__
#define __MATH_FUNCTIONS_H__

#include <bits/c++config.h>
#include <stddef.h>

#define __WARPCC_DEVICE(result, name, ...) extern "C" __device__ result name(__VA_ARGS__) __THROW;

// clang-format off
#define __WARPCC_UNARY(T, name) __WARPCC_DEVICE(T, name, T)
#define __WARPCC_BINARY(T, name) __WARPCC_DEVICE(T, name, T, T)
#define __WARPCC_TERNARY(T, name) __WARPCC_DEVICE(T, name, T, T, T)
#define __WARPCC_QUATERNARY(T, name) __WARPCC_DEVICE(T, name, T, T, T, T)
#define __WARPCC_BY_INT(T, name) __WARPCC_DEVICE(T, name, T, int)
#define __WARPCC_BY_LONG(T, name) __WARPCC_DEVICE(T, name, T, long)
#define __WARPCC_TO_INT(T, name) __WARPCC_DEVICE(int, name, T)
#define __WARPCC_TO_LONG(T, name) __WARPCC_DEVICE(long, name, T)
#define __WARPCC_TO_LONG_LONG(T, name) __WARPCC_DEVICE(long long, name, T)
#define __WARPCC_OF_ORDER(T, name) __WARPCC_DEVICE(T, name, int, T)
#define __WARPCC_OF_ARRAY(T, name) __WARPCC_DEVICE(T, name, int, const T *)
#define __WARPCC_OF_TAG(T, name) __WARPCC_DEVICE(T, name, const char *)
#define __WARPCC_SINCOS(T, name) __WARPCC_DEVICE(void, name, T, T *, T *)
#define __WARPCC_FREXP(T, name) __WARPCC_DEVICE(T, name, T, int *)
#define __WARPCC_MODF(T, name) __WARPCC_DEVICE(T, name, T, T *)
#define __WARPCC_REMQUO(T, name) __WARPCC_DEVICE(T, name, T, T, int *)
#define __WARPCC_MATH(shape, name) __WARPCC_##shape(double, name) __WARPCC_##shape(float, name##f)

__WARPCC_MATH(UNARY, acos) __WARPCC_MATH(UNARY, acosh) __WARPCC_MATH(UNARY, asin)
__WARPCC_MATH(UNARY, asinh) __WARPCC_MATH(UNARY, atan) __WARPCC_MATH(UNARY, atanh)
__WARPCC_MATH(UNARY, cbrt) __WARPCC_MATH(UNARY, ceil) __WARPCC_MATH(UNARY, cos)
__WARPCC_MATH(UNARY, cosh) __WARPCC_MATH(UNARY, cospi) __WARPCC_MATH(UNARY, cyl_bessel_i0)
__WARPCC_MATH(UNARY, cyl_bessel_i1) __WARPCC_MATH(UNARY, erf) __WARPCC_MATH(UNARY, erfc)
__WARPCC_MATH(UNARY, erfcinv) __WARPCC_MATH(UNARY, erfcx) __WARPCC_MATH(UNARY, erfinv)
__WARPCC_MATH(UNARY, exp) __WARPCC_MATH(UNARY, exp10) __WARPCC_MATH(UNARY, exp2)
__WARPCC_MATH(UNARY, expm1) __WARPCC_MATH(UNARY, fabs) __WARPCC_MATH(UNARY, floor)
__WARPCC_MATH(UNARY, j0) __WARPCC_MATH(UNARY, j1) __WARPCC_MATH(UNARY, lgamma)
__WARPCC_MATH(UNARY, log) __WARPCC_MATH(UNARY, log10) __WARPCC_MATH(UNARY, log1p)
__WARPCC_MATH(UNARY, log2) __WARPCC_MATH(UNARY, logb) __WARPCC_MATH(UNARY, nearbyint)
__WARPCC_MATH(UNARY, normcdf) __WARPCC_MATH(UNARY, normcdfinv) __WARPCC_MATH(UNARY, rcbrt)
__WARPCC_MATH(UNARY, rint) __WARPCC_MATH(UNARY, round) __WARPCC_MATH(UNARY, rsqrt)
__WARPCC_MATH(UNARY, sin) __WARPCC_MATH(UNARY, sinh) __WARPCC_MATH(UNARY, sinpi)
__WARPCC_MATH(UNARY, sqrt) __WARPCC_MATH(UNARY, tan) __WARPCC_MATH(UNARY, tanh)
__WARPCC_MATH(UNARY, tgamma) __WARPCC_MATH(UNARY, trunc) __WARPCC_MATH(UNARY, y0)
__WARPCC_MATH(UNARY, y1)
__WARPCC_MATH(BINARY, atan2) __WARPCC_MATH(BINARY, copysign) __WARPCC_MATH(BINARY, fdim)
__WARPCC_MATH(BINARY, fmax) __WARPCC_MATH(BINARY, fmin) __WARPCC_MATH(BINARY, fmod)
__WARPCC_MATH(BINARY, hypot) __WARPCC_MATH(BINARY, nextafter) __WARPCC_MATH(BINARY, pow)
__WARPCC_MATH(BINARY, remainder) __WARPCC_MATH(BINARY, rhypot)
__WARPCC_MATH(TERNARY, fma) __WARPCC_MATH(TERNARY, norm3d) __WARPCC_MATH(TERNARY, rnorm3d)
__WARPCC_MATH(QUATERNARY, norm4d) __WARPCC_MATH(QUATERNARY, rnorm4d)
__WARPCC_MATH(BY_INT, ldexp) __WARPCC_MATH(BY_INT, scalbn)
__WARPCC_MATH(BY_LONG, scalbln)
__WARPCC_MATH(TO_INT, ilogb) __WARPCC_MATH(TO_INT, __finite) __WARPCC_MATH(TO_INT, __isinf)
__WARPCC_MATH(TO_INT, __isnan) __WARPCC_MATH(TO_INT, __signbit)
__WARPCC_MATH(TO_LONG, lrint) __WARPCC_MATH(TO_LONG, lround)
__WARPCC_MATH(TO_LONG_LONG, llrint) __WARPCC_MATH(TO_LONG_LONG, llround)
__WARPCC_MATH(OF_ORDER, jn) __WARPCC_MATH(OF_ORDER, yn)
__WARPCC_MATH(OF_ARRAY, norm) __WARPCC_MATH(OF_ARRAY, rnorm)
__WARPCC_MATH(OF_TAG, nan)
__WARPCC_MATH(SINCOS, sincos) __WARPCC_MATH(SINCOS, sincospi)
__WARPCC_MATH(FREXP, frexp)
__WARPCC_MATH(MODF, modf)
__WARPCC_MATH(REMQUO, remquo)
__WARPCC_TO_INT(long double, __finitel) __WARPCC_TO_INT(long double, __isinfl)
__WARPCC_TO_INT(long double, __isnanl) __WARPCC_TO_INT(long double, __signbitl)

__WARPCC_UNARY(int, abs) __WARPCC_UNARY(long, labs) __WARPCC_UNARY(long long, llabs)
__WARPCC_DEVICE(long, clock, void)
__WARPCC_DEVICE(void *, malloc, size_t)
__WARPCC_DEVICE(void, free, void *)
__WARPCC_DEVICE(void *, memcpy, void *, const void *, size_t)
__WARPCC_DEVICE(void *, memset, void *, int, size_t)
__WARPCC_DEVICE(void, __assert_fail, const char *, const char *, unsigned, const char *)
extern "C" __device__ int printf(const char *, ...) __attribute__((format(printf, 1, 2)));
// clang-format on

// The C++ library's other overloads are constexpr, which makes them callable from both sides.
namespace std {
inline __device__ long abs(long x) { return ::labs(x); }
inline __device__ long long abs(long long x) { return ::llabs(x); }
inline __device__ float frexp(float x, int *exponent) { return ::frexpf(x, exponent); }
inline __device__ float modf(float x, float *whole) { return ::modff(x, whole); }
inline __device__ float remquo(float x, float y, int *quotient) {
  return ::remquof(x, y, quotient);
}
// An unoptimized build has the C++ library's assertions. As under nvcc, the device ignores them.
inline __device__ void __glibcxx_assert_fail(const char *, int, const char *,
                                             const char *) throw() {}
} // namespace std

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
