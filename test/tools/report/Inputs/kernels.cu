__constant__ float weights[16], unused[4];

namespace image {
template <class T> __global__ void blur(T *pixels, int stride) {
  __shared__ T tile[SIZE];
  tile[threadIdx.x] = pixels[threadIdx.x * STRIDE];
  __syncthreads();
  pixels[threadIdx.x] = sinf(tile[SIZE - 1 - threadIdx.x]) * weights[stride]; // </script><img>
}
} // namespace image

void launch(float *pixels) { image::blur<<<1, 128, 1024>>>(pixels, 1); }
