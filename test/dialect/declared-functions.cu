// Every device function that the toolkit's headers declare compiles, and ptxas finds it defined.
// The list comes from the headers as nvcc preprocesses them, and not through our prelude.
//
// RUN: clang++ -E -x c++ -D__CUDACC__ -D__NVCC__ -D__CUDA_ARCH__=1000 -D__NV_NO_HOST_COMPILER_CHECK \
// RUN:   -I%cuda/include -I%cuda/include/cccl -include cuda_runtime.h %s \
// RUN:   | %python %S/Inputs/call_everything.py > %t.cu
// RUN: FileCheck %s < %t.cu
// RUN: %warpcc -arch=sm_100 -cubin -w -Xptxas -O0 -include %s %t.cu -o %t.cubin

// CHECK-DAG: CALL(normcdfinvf,
// CHECK-DAG: CALL(__viaddmax_s16x2_relu,
// CHECK-DAG: CALL(atomicCAS_system,
// CHECK-DAG: CALL(__hfma2_relu,
// CHECK-DAG: CALL(__ffma2_rd,
// CHECK-DAG: CALL(__nv_cvt_float_to_fp8,

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#include <cuda_pipeline_primitives.h>
