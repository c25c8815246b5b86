// Source text goes through the dialect's repairs on both sides, with no headers. Clang has crashes of
// its own on invalid code, so try a finding with `clang++ -x cuda` too.
// words: src/frontend/dialect
#include "Fuzz.h"

#include "frontend/TranslationUnit.h"

constexpr llvm::StringLiteral prelude = R"(
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
struct dim3 { __host__ __device__ dim3(int); };
extern "C" int __cudaPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = 0);
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
)";

void warpcc::fuzz(llvm::StringRef input) {
  // The first could name a file that never ends, and the second asks Clang to crash.
  if (input.contains("include") || input.contains("__debug"))
    return;
  InputFile file((prelude + input).str());
  for (const char *side : {"--cuda-host-only", "--cuda-device-only"})
    llvm::consumeError(
        TranslationUnit({"clang++", side, "-nocudainc", "-nocudalib", "-nostdinc",
                         "--cuda-gpu-arch=sm_75", "-Xclang", "-target-sdk-version=12.0",
                         "-fsyntax-only", "-x", "cuda", file.path})
            .generateIr());
}
