// A call to the other side's function stops the program, where nvcc's result is undefined.
//
// RUN: %warpcc %runnable -w %s -o %t
// RUN: not %t 2>&1 | FileCheck %s --check-prefix=DEVICE
// RUN: not --crash %t host 2>&1 | FileCheck %s --check-prefix=HOST

// DEVICE: wrong-side-call.cu:[[#@LINE+1]]: onHost: {{.*}}a kernel calls no __host__ function
inline int onHost() { return 1; }
// HOST: wrong-side-call.cu:[[#@LINE+1]]: onDevice: {{.*}}the host calls no __device__ function
__device__ int onDevice() { return 2; }

__host__ __device__ int either(bool host) { return host ? onHost() : onDevice(); }
__global__ void kernel() { either(true); }

int main(int argc, char **) {
  if (argc > 1)
    return either(false);
  kernel<<<1, 1>>>();
  return cudaDeviceSynchronize() == cudaErrorAssert;
}
