// RUN: %warpcc -ptx %s -o - | FileCheck %s
// RUN: %warpcc -ptx %s -o - --disable-opt=straight-line | FileCheck %s --check-prefix=OFF
__global__ void stencil(float *out, const float *in, int i, int j) {
  // CHECK: ld.global.b32 {{.*}}, [[[BASE:%rd[0-9]+]]];
  // CHECK: ld.global.b32 {{.*}}, [[[BASE]]+4004];
  // OFF-NOT: +4004]
  // OFF: st.global
  *out = in[(i - 1) * 1000 + j] + in[i * 1000 + j + 1];
}

// Neither load runs whenever the other does.
// CHECK-LABEL: .entry _Z5edges
// CHECK: ld.global.b32 {{.*}}, [[[ROW:%rd[0-9]+]]+-4];
// CHECK: ld.global.b32 {{.*}}, [[[ROW]]+4];
__global__ void edges(float *out, const float *in, int width) {
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  if (x > 0)
    sum += in[y * width + (x - 1)];
  if (x < width - 1)
    sum += in[y * width + (x + 1)];
  out[y * width + x] = sum;
}

// Strength reduction must not hide that a row is aligned.
// CHECK-LABEL: .entry _Z10sharedRows
// CHECK: ld.shared.v{{4|2.b64}}
__global__ void sharedRows(float *out) {
  __shared__ alignas(16) float tile[32][32];
  unsigned lane = __brev(threadIdx.x) >> 27;
  tile[0][lane] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[lane][0] + tile[lane][1] + tile[lane][2] + tile[lane][3];
}
