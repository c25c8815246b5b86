// Mistakes stay errors, at the user's own line and column, and old names get their replacements.
//
// RUN: split-file --leading-lines %s %t
// RUN: not %warpcc -c %t/source.cu -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not %warpcc -c %t/template.cu -o %t.o 2>&1 | FileCheck %s --check-prefix=TEMPLATE
// RUN: not %warpcc -c %t/header.cu -o %t.o 2>&1 | FileCheck %s --check-prefix=HEADER
// RUN: not %warpcc -c %t/late.cu -o %t.o 2>&1 | FileCheck %s --check-prefix=LATE

// clang-format off
//--- source.cu
int host(int);
__device__ int device(int);
struct Owner { Owner(); };
struct Holder { Owner owner; };

// CHECK-DAG: source.cu:[[#@LINE+1]]:41: error: reference to __host__ function 'host' in __global__ function
__global__ void direct(int *p) { p[0] = host(1); }
// CHECK-DAG: source.cu:[[#@LINE+1]]:55: error: reference to __host__ function 'host'
__global__ void inLambda(int *p) { p[0] = [] { return host(1); }(); }
// CHECK-DAG: source.cu:[[#@LINE+1]]:37: error: reference to __host__ function 'Holder' in __global__ function
__global__ void implicit() { Holder holder; }
// CHECK-DAG: source.cu:[[#@LINE+1]]:25: error: reference to __device__ function 'device' in __host__ function
int fromHost() { return device(1); }
// CHECK-DAG: source.cu:[[#@LINE+1]]:35: error: reference to __device__ function '__syncthreads'
__host__ __device__ void both() { __syncthreads(); }
// CHECK-DAG: source.cu:[[#@LINE+1]]:43: error: a launch from device code needs -rdc=true
__host__ __device__ void nested() { direct<<<1, 1>>>(nullptr); }

// CHECK-DAG: source.cu:[[#@LINE+1]]:48: error: initialization is not supported for __shared__ variables
__global__ void initialized() { __shared__ int zero = 0; }
// CHECK-DAG: source.cu:[[#@LINE+1]]:22: error: __shared__ local variables not allowed in __host__ functions
void onHost() { int  __shared__ x; }
// CHECK-DAG: source.cu:[[#@LINE+1]]:68: error: the operand of a "C" constraint must be a constexpr array of char
__global__ void text(const char *mode) { asm volatile("%0;" :: "C"(mode)); }
// CHECK-DAG: source.cu:[[#@LINE+1]]:42: error: use of undeclared identifier 'typo'
void launch() { direct << < 1, 1 >> >   (typo); }
// CHECK-DAG: source.cu:[[#@LINE+1]]:35: error: an array of run-time length can be initialized only with zeros or with scalars; assign
void array(int n) { Owner objects[n] = {}; }
// CHECK-DAG: source.cu:[[#@LINE+1]]:17: error: warpcc does not support __block_size__; give the block's size at the launch
__global__ void __block_size__((32, 1, 1)) sized() {}

// CHECK-DAG: source.cu:[[#@LINE+1]]:15: error: CUDA no longer has 'cudaThreadSynchronize'; use cudaDeviceSynchronize
void wait() { cudaThreadSynchronize(); }
// CHECK-DAG: source.cu:[[#@LINE+1]]:1: error: CUDA no longer has 'texture'; use a cudaTextureObject_t
texture<float, 1> image;
// CHECK-DAG: source.cu:[[#@LINE+1]]:40: error: CUDA no longer has '__shfl_down'; use __shfl_down_sync(mask, ...)
__global__ void shuffle(int *p) { *p = __shfl_down(*p, 1); }
// CHECK-DAG: source.cu:[[#@LINE+1]]:39: error: CUDA no longer has 'clockRate'; use cudaDeviceGetAttribute with cudaDevAttrClockRate
int rate(cudaDeviceProp p) { return p.clockRate; }
// CHECK-DAG: source.cu:[[#@LINE+1]]:21: error: use of undeclared identifier 'surface'
int area() { return surface; }

//--- template.cu
__device__ int device(int);
// TEMPLATE: template.cu:[[#@LINE+1]]:37: error: reference to __device__ function 'device' in __host__ function
template <class T> T via() { return ::device(T()); }
int instantiate() { return via<int>(); }

//--- header.cu
// HEADER: header.cu:[[#@LINE+1]]:10: fatal error: CUDA no longer has 'cutil.h'; use helper_cuda.h
#include <cutil.h>

//--- late.cu
// LATE-DAG: error: {{.*}}warpcc has no '__float128' in device code; use 'double'
__global__ void quad(__float128 *p) { ++*p; }
// LATE-DAG: error: {{.*}}CUDA no longer has '__ballot'; use __ballot_sync(mask, ...)
__global__ void vote(int *p) { *p = __ballot(*p); }
