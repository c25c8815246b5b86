// A kernel that no GPU would take is refused for the CPU too. Its neighbours' arrays do not count.
// RUN: not %warpcc --cpu -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: error: {{.*}}shared-limit.cu:[[@LINE+1]]: 'void fill<12289>(int*)' uses more than 49152 bytes of static shared memory
template <int Count> __global__ void fill(int *out) {
  __shared__ int words[Count];
  words[threadIdx.x] = 1;
  __syncthreads();
  *out = words[*out];
}

template __global__ void fill<12288>(int *);
template __global__ void fill<12289>(int *);
