// Builtins that the toolkit's headers call without declaring them.
#pragma once

extern "C" {
__device__ unsigned __match32_any_sync(unsigned mask, unsigned value);
__device__ unsigned __match64_any_sync(unsigned mask, unsigned long long value);
__device__ unsigned __match32_all_sync(unsigned mask, unsigned value, int *allEqual);
__device__ unsigned __match64_all_sync(unsigned mask, unsigned long long value, int *allEqual);
__device__ void *__nv_aligned_device_malloc(__SIZE_TYPE__ bytes, __SIZE_TYPE__ alignment);
// CUDA 13.5 declares this in a header that libc.h skips.
__device__ __attribute__((noreturn)) void __trap();
}
