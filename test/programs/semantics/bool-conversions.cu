// flags: -O3 -arch=sm_90
// targets: gpu cpu emulate
// As under nvcc, a bool is its byte: any but zero is true, and conversions and copies keep the byte.
#include "check.h"

struct Results {
  int isTrue, asInteger;
  float asFloat;
  bool copy;
};

__global__ void readFlags(Results *results, const bool *flags) {
  results->isTrue = flags[0] ? 1 : 0;
  results->asInteger = flags[1];
  results->asFloat = flags[2];
  results->copy = flags[3];
}

int main() {
  bool *flags;
  Results *results;
  CHECK_CUDA(cudaMallocManaged(&flags, 4));
  CHECK_CUDA(cudaMallocManaged(&results, sizeof(Results)));
  CHECK_CUDA(cudaMemset(flags, 0xfe, 4));
  readFlags<<<1, 1>>>(results, flags);
  CHECK_LAUNCH();
  CHECK_EQ(results->isTrue, 1);
  CHECK_EQ(results->asInteger, -2);
  CHECK_EQ(results->asFloat, -2.0f);
  CHECK_EQ(*reinterpret_cast<unsigned char *>(&results->copy), 0xfe);
}
