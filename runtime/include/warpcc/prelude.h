// Included ahead of every CUDA source, where nvcc includes <cuda_runtime.h>.
//
// The toolkit's headers are read as nvcc reads them, so every intrinsic has NVIDIA's own signature.
// Those that they leave to the compiler stay undefined here and cost nothing to parse: the compiler
// resolves them in the IR.
#pragma once
#pragma clang system_header

#include "gcc_macros.h"

#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#endif
#define __NV_NO_HOST_COMPILER_CHECK 1
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_defines.h>

#include "attributes.h"
#include "builtins.h"
#include "lambdas.h"
#include "libc.h"
#include "math_overloads.h"
#include "textures.h"

// The toolkit declares the device runtime for the device side alone, but Clang checks the bodies of
// kernels on the host side too.
#if defined(__CUDACC_RDC__) && !defined(__CUDA_ARCH__)
#include <builtin_types.h>
#define __CUDA_ARCH__ 750
#include <cuda_device_runtime_api.h>
#undef __CUDA_ARCH__
#endif

// The storage class of threadIdx and its kin.
#define __STORAGE__ extern const __device__
#include <cuda_runtime.h>

#ifdef __CUDACC_DEVICE_ATOMIC_BUILTINS__
#include "atomics.h"
#endif

#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
