// A default build needs no more than AVX2. -march adds to that, and never takes from it.
// RUN: %warpcc --cpu -Xcompiler -march=x86-64-v3 -c %s -o %t.o && objdump -d %t.o | not grep zmm
// RUN: %warpcc --cpu -Xcompiler -march=x86-64-v4 --cpu-remarks -c %s -o %t.o 2>&1 | grep '64 threads'
// RUN: objdump -d %t.o | grep 'vmulps.*zmm'
// RUN: %warpcc --cpu -Xcompiler -march=nocona -c %s -o %t.o && objdump -d %t.o | grep 'vmulps.*ymm'

// Where the machine has AVX-512, a default build has code for it too, and chooses when it runs.
// RUN: %warpcc --cpu %s -o %t && env WARPCC_LOG=launch %t 2>&1 | grep -o 'with AVX-512' > %t.used || true
// RUN: grep -m1 -o avx512vl /proc/cpuinfo | sed 's/.*/with AVX-512/' > %t.has || true
// RUN: diff %t.has %t.used
// RUN: env WARPCC_LOG=launch WARPCC_CPU_ENGINE=avx2 %t 2>&1 | grep 'engine=vector .*)$'
// RUN: objdump -d %t | grep 'vmulps.*ymm'

// Other builds say why they use none.
// RUN: %warpcc --emulate %s -o %t && env WARPCC_LOG=launch %t 2>&1 | grep ': built with --emulate$'
// RUN: %warpcc --check %s -o %t && env WARPCC_LOG=launch %t 2>&1 | grep ': built with --check$'

// A program that is only run gets the SIMD groups of -march=native.
// RUN: %warpcc --cpu -Xcompiler -march=native --cpu-remarks -c %s -o %t.o 2> %t.native
// RUN: %warpcc run --cpu --cpu-remarks %s 2>&1 | diff %t.native -

__global__ void scale(float *data, float factor) {
  data[blockIdx.x * blockDim.x + threadIdx.x] *= factor;
}

int main() {
  float *data;
  cudaMalloc(&data, 64 * sizeof(float));
  cudaMemset(data, 0, 64 * sizeof(float));
  scale<<<1, 64>>>(data, 2);
  return cudaFree(data);
}
