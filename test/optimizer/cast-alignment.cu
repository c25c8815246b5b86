// An access through a cast is as wide as under nvcc, and the variable is aligned to suit.
//
// RUN: %warpcc -ptx %s -o - | FileCheck %s --implicit-check-not='{{(ld|st)\.(global|shared|local)}}'
// RUN: %warpcc run --emulate %s | FileCheck %s --check-prefix=RESULT
// RUN: %warpcc run --cpu %s | FileCheck %s --check-prefix=RESULT
#include <cstdio>

template <class Wide, class Narrow> __device__ Wide &widen(Narrow *values, int i) {
  return reinterpret_cast<Wide &>(values[i]);
}

// CHECK-LABEL: .entry _Z5tiles
// CHECK: .shared .align 16 .b8 {{.*}}tile
__global__ void tiles(float *values, int four) {
  __shared__ float tile[36];
  // CHECK: ld.global.v{{2|4}}
  // CHECK: st.shared.v{{2|4}}
  *reinterpret_cast<float4 *>(&tile[four]) = widen<float4>(values, four);
  __syncthreads();
  // CHECK: ld.shared.v{{2|4}}
  // CHECK: st.global.v{{2|4}}
  // NOLINTNEXTLINE(bugprone-casting-through-void)
  (float4 &)values[0] = *static_cast<float4 *>(static_cast<void *>(tile + four));
}

// CHECK-LABEL: .entry _Z5bytes
__global__ void bytes(float *values, int four) {
  extern __shared__ char pool[];
  // CHECK: ld.global.b32
  // CHECK: st.shared.b32
  *(float *)&pool[four] = values[1];
  __syncthreads();
  // A cast to a constant reference converts the value instead.
  // CHECK: ld.shared.b32
  // CHECK: st.global.b32
  values[4] = float((const double &)((float *)pool)[four / 4] / 2);
}

// CHECK-LABEL: .entry _Z5local
// CHECK: .local .align 16
__global__ void local(float *values, int four) {
  float own[12];
  // CHECK: ld.global.v{{2|4}}
  // CHECK: st.local.v{{2|4}}
  widen<float4>(own, four) = widen<float4>(values, 0);
  // CHECK: ld.local.b32
  // CHECK: st.global.b32
  values[5] = own[threadIdx.x + 7];
}

int main() {
  float *values;
  cudaMallocManaged(&values, 8 * sizeof(float));
  for (int i = 0; i < 8; ++i)
    values[i] = float(i);
  tiles<<<1, 1>>>(values, 4);
  bytes<<<1, 1, 8>>>(values, 4);
  local<<<1, 1>>>(values, 4);
  // RESULT: cudaSuccess: 4 5 6 7 2.5 7 6 7
  printf("%s:", cudaGetErrorName(cudaDeviceSynchronize()));
  for (int i = 0; i < 8; ++i)
    printf(" %g", values[i]);
  puts("");
}
