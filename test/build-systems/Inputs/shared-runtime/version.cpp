#include <cuda_runtime.h>

int main() { return *cudaGetErrorName(cudaSuccess) == 'c' ? 0 : 1; }
