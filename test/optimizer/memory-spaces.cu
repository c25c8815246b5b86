// RUN: %warpcc -ptx %s -o - | FileCheck %s
// RUN: %warpcc -ptx %s -o - --disable-opt=memory-spaces | FileCheck %s --check-prefix=OFF
__constant__ float weights[32];

// OFF-NOT: {{ld|st}}.{{const|shared|global}}
// OFF: ld.b32
// OFF-NOT: {{ld|st}}.{{const|shared|global}}
__global__ void spaces(float **rows, int i) {
  __shared__ float tile[32];
  // CHECK: ld.const
  // CHECK: st.shared
  tile[threadIdx.x] = weights[i];
  __syncthreads();
  // CHECK: ld.shared
  // CHECK: st.global
  *rows[i] = tile[i];
}

// A pointer in memory may lead to shared memory once the kernel has stored such an address.
// CHECK-LABEL: .entry _Z8escaping
// CHECK: st.b32
__global__ void escaping(float **rows, int i) {
  __shared__ float tile[32];
  rows[0] = tile;
  *rows[i] = 1;
}
