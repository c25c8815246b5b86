// CUDA's additions to the math library: min and max for every arithmetic type, float overloads of
// its own functions, and their host versions. One header of the toolkit holds them all, in two
// halves that __CUDACC__ chooses between.
#pragma once

extern "C" {
__host__ __device__ int min(int, int);
__host__ __device__ int max(int, int);
__host__ __device__ unsigned umin(unsigned, unsigned);
__host__ __device__ unsigned umax(unsigned, unsigned);
__host__ __device__ long long llmin(long long, long long);
__host__ __device__ long long llmax(long long, long long);
__host__ __device__ unsigned long long ullmin(unsigned long long, unsigned long long);
__host__ __device__ unsigned long long ullmax(unsigned long long, unsigned long long);
}

// The header that libc.h stands in for would say which of these the C library declares too.
#define __NV_GLIBC_PROVIDES_IEC_60559_FUNCS __GLIBC_PREREQ(2, 41)
#if __GLIBC_PREREQ(2, 42)
#define _NV_RSQRT_SPECIFIER __THROW
#else
#define _NV_RSQRT_SPECIFIER
#endif

#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#define __CUDA_INTERNAL_COMPILATION__
#include <crt/math_functions.hpp>
#undef __CUDA_INTERNAL_COMPILATION__
#pragma pop_macro("__CUDACC__")

#undef __MATH_FUNCTIONS_HPP__
#include <crt/math_functions.hpp>
