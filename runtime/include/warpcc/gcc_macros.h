// The predefined macros of the host's GCC, where Clang's differ. A header must select the same
// declarations in a CUDA source as in the program's other sources.
#pragma once

#ifdef __WARPCC_GNUC__
// The C library tests for GCC's builtin types and functions with __GNUC_PREREQ alone. It goes on
// seeing the version that Clang claims.
#include <features.h>
#undef __GNUC_PREREQ
#define __GNUC_PREREQ(major, minor) ((major) < 4 || ((major) == 4 && (minor) <= 2))

#undef __GNUC__
#undef __GNUG__
#undef __GNUC_MINOR__
#undef __GNUC_PATCHLEVEL__
#undef __GXX_ABI_VERSION
#define __GNUC__ __WARPCC_GNUC__
#define __GNUG__ __WARPCC_GNUC__
#define __GNUC_MINOR__ __WARPCC_GNUC_MINOR__
#define __GNUC_PATCHLEVEL__ __WARPCC_GNUC_PATCHLEVEL__
#define __GXX_ABI_VERSION __WARPCC_GXX_ABI_VERSION__
#define __FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__

#ifdef __AVX__
#undef __BIGGEST_ALIGNMENT__
#ifdef __AVX512F__
#define __BIGGEST_ALIGNMENT__ 64
#else
#define __BIGGEST_ALIGNMENT__ 32
#endif
#endif

#ifdef __FMA__
#define __FP_FAST_FMA 1
#define __FP_FAST_FMAF 1
#endif
#endif
