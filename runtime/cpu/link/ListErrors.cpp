// list-errors OUT: writes the name and message of each error code, as the toolkit's own runtime
// gives them, so that a program prints the same on the CPU. It runs only while warpcc is built.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
  FILE *output = argc == 2 ? std::fopen(argv[1], "w") : nullptr;
  if (!output)
    return 1;
  for (int code = cudaSuccess; code <= cudaErrorUnknown; ++code) {
    const auto error = static_cast<cudaError_t>(code);
    if (std::strncmp(cudaGetErrorName(error), "cuda", 4) == 0)
      std::fprintf(output, "{%d, \"%s\", R\"x(%s)x\"},\n", code, cudaGetErrorName(error),
                   cudaGetErrorString(error));
  }
  return std::fclose(output) == 0 ? 0 : 1;
}
