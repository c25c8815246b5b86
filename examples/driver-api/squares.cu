// `extern "C"` keeps the kernel's name unmangled, for the loader to look up.
extern "C" __global__ void squares(int *out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    out[i] = i * i;
}
