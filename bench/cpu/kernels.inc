// Kernels in what CUDA and OpenCL C have in common, so that every runtime gets the same code.
#ifdef __OPENCL_VERSION__
#define KERNEL(name)                                                                               \
  kernel void name(global float *out, global const float *a, global const float *b, int n)
#define SHARED local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define TX ((int)get_local_id(0))
#define TY ((int)get_local_id(1))
#define BLOCK ((int)get_group_id(0))
#define WARP_KERNEL(name) __attribute__((intel_reqd_sub_group_size(32))) KERNEL(name)
#define SHUFFLE_XOR intel_sub_group_shuffle_xor
#define atomicAdd atomic_add
#define expf exp
#define logf log
#define sqrtf sqrt
#define rsqrtf rsqrt
#else
#define KERNEL(name) __global__ void name(float *out, const float *a, const float *b, int n)
#define SHARED __shared__
#define BARRIER() __syncthreads()
#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)
#define TX int(threadIdx.x)
#define TY int(threadIdx.y)
#define BLOCK int(blockIdx.x)
#define WARP_KERNEL KERNEL
#define SHUFFLE_XOR(value, lanes) __shfl_xor_sync(~0U, value, lanes)
#endif

#include "plain.inc"

KERNEL(tiledProduct) {
  SHARED float left[16][16], right[16][16];
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[TY][TX] = a[Y * n + start + TX];
    right[TY][TX] = b[(start + TY) * n + X];
    BARRIER();
    for (int k = 0; k < 16; ++k)
      sum += left[TY][k] * right[k][TX];
    BARRIER();
  }
  out[Y * n + X] = sum;
}

KERNEL(reduction) {
  SHARED float sums[256];
  sums[TX] = X < n ? a[X] : 0;
  BARRIER();
  for (int step = 128; step > 0; step /= 2) {
    if (TX < step)
      sums[TX] += sums[TX + step];
    BARRIER();
  }
  if (TX == 0)
    out[BLOCK] = sums[0];
}

KERNEL(scan) {
  SHARED float sums[256];
  float own = X < n ? a[X] : 0;
  for (int step = 1; step < 256; step *= 2) {
    sums[TX] = own;
    BARRIER();
    if (TX >= step)
      own += sums[TX - step];
    BARRIER();
  }
  out[X] = own;
}

KERNEL(histogram) {
  SHARED int bins[256];
  bins[TX] = 0;
  BARRIER();
  for (int i = X; i < n; i += 64 * 256)
    atomicAdd(&bins[(int)(a[i] * 256)], 1);
  BARRIER();
  out[X] = bins[TX];
}

KERNEL(transpose) {
  SHARED float tile[16][17];
  tile[TY][TX] = a[Y * n + X];
  BARRIER();
  out[(X - TX + TY) * n + Y - TY + TX] = tile[TX][TY];
}

WARP_KERNEL(warpSum) {
  float sum = a[X];
  for (int lanes = 16; lanes > 0; lanes /= 2)
    sum += SHUFFLE_XOR(sum, lanes);
  if (TX % 32 == 0)
    out[X / 32] = sum;
}
