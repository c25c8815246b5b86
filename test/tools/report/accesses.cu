// RUN: %warpcc report -arch=sm_90 --json %s | %python %S/Inputs/findings.py %s
// A line's comment gives the finding that it must have. No other line may have one.

struct Body {
  float x, y, z, mass;
};

__device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void rows(float *sums, const float *matrix, int width) {
  float sum = 0;
  for (int k = 0; k < width; ++k)
    sum += matrix[thread() * width + k]; // uncoalesced: 4 × `width` bytes apart
  sums[thread()] = sum;
}

__global__ void columns(float *sums, const float *matrix, int width, int count) {
  for (int i = thread(); i < count; i += gridDim.x * blockDim.x)
    for (int k = 0; k < width; ++k)
      sums[i] += matrix[k * width + i] * matrix[i / width] * matrix[i / width * width + i % width];
}

__global__ void fields(Body *bodies, const Body *others, float *out) {
  out[thread()] = others[thread()].mass; // uncoalesced: 16 bytes apart, so a warp takes 16 sectors
  bodies[thread()] = {out[0], out[1], out[2], out[3]};
}

__global__ void harmless(float *out, const int *order, int width) {
  if (threadIdx.x % 32 == 0)
    out[thread() * width] = 0;
  out[order[thread()] * width] = 1;
  out[width - thread()] = 2;
}

template <int padding> __global__ void transpose(float *out, const float *in) {
  __shared__ float tile[32][32 + padding];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  if constexpr (padding == 0)
    out[threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // bank-conflict: 32-way|elements to 33
  else
    out[threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void narrowBlock(float *out) {
  __shared__ float tile[16][16];
  tile[threadIdx.x][threadIdx.y] = out[0]; // bank-conflict: 8-way
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.y][threadIdx.x] + tile[threadIdx.y][3];
}

__global__ void words(double *out, int step) {
  __shared__ double wide[512];
  __shared__ char bytes[512];
  wide[threadIdx.x] = out[0];
  bytes[threadIdx.x] = char(step);
  __syncthreads();
  out[threadIdx.x] = wide[2 * threadIdx.x]; // bank-conflict: 2-way
  if (threadIdx.x % 2 == 0)
    out[threadIdx.x / 2 + 1024] = wide[threadIdx.x + 1];
  out[threadIdx.x + 512] = wide[step * threadIdx.x] + bytes[threadIdx.x ^ 1];
}

__global__ void halfWarps(float *out) {
  __shared__ float lines[16][64];
  lines[threadIdx.y][threadIdx.x] = out[0]; // bank-conflict: 2-way|several rows of the block
  __syncthreads();
  out[0] = lines[3][5];
}

void launch(float *x) {
  dim3 block(32, 32);
  transpose<0><<<1, block>>>(x, x);
  transpose<1><<<1, block>>>(x, x);
  int side = 16;
  halfWarps<<<1, dim3(side, side)>>>(x);
  narrowBlock<<<1, dim3(side, side)>>>(x);
}
