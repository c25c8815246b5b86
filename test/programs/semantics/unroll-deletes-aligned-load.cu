// flags: -O3 -arch=sm_90
// targets: gpu emulate
// A loop that keeps only the last value loaded from a row must compile and give that value.
__global__ void keep_last(const float *weights, const float *input, float *output, int width,
                          int height, size_t depth) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= height)
    return;
  for (int column = 0; column < width; ++column) {
    const int item = row * width + column;
    float product = 1, last = 1;
    for (unsigned k = 0; k < (unsigned)depth; ++k) {
      product = fmaf(weights[k], input[item + k], last);
      last = input[item * depth + k];
    }
    output[item] = product - last;
  }
}

int main() {
  const int width = 4, height = 64, depth = 16, input_count = width * height * depth;
  float *input, *output;
  cudaMallocManaged(&input, input_count * sizeof(float));
  cudaMallocManaged(&output, width * height * sizeof(float));
  for (int index = 0; index < input_count; ++index)
    input[index] = index;
  keep_last<<<2, 32>>>(input, input, output, width, height, depth);
  int failure_count = cudaDeviceSynchronize() != cudaSuccess;
  for (int item = 0; item < width * height; ++item)
    failure_count += output[item] != (depth - 1) * (item + depth - 1) - 1;
  cudaFree(input);
  cudaFree(output);
  return failure_count != 0;
}
