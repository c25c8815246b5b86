// Clearing a large pool changes exactly its range, and costs no memory for the untouched pages.
// RUN: %warpcc --cpu -I%root/test/programs %s -o %t
// RUN: %t
#include "check.h"

#include <sys/resource.h>

int main() {
  constexpr size_t bytes = size_t{1} << 30, first = 12345, last = bytes - 54321;
  char *pool = nullptr;
  CHECK_CUDA(cudaMalloc(&pool, bytes));
  const size_t marked[] = {first - 1, first, bytes / 3, last, last + 1};
  for (size_t at : marked)
    CHECK_CUDA(cudaMemset(pool + at, 7, 1));
  CHECK_CUDA(cudaMemset(pool + first, 0, last + 1 - first));
  for (size_t at : marked) {
    char found = -1;
    CHECK_CUDA(cudaMemcpy(&found, pool + at, 1, cudaMemcpyDeviceToHost));
    CHECK_EQ(found, at < first || at > last ? 7 : 0);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  CHECK(size_t(usage.ru_maxrss) * 1024 < bytes / 4);
}
