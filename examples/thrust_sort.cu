// Sorts with Thrust, which needs no include path.
//
//   warpcc thrust_sort.cu -o thrust_sort && ./thrust_sort
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cstdio>
#include <vector>

int main() try {
  std::vector<unsigned> keys(100'000), sorted(keys.size());
  // Multiplying by a large odd number scatters the keys.
  for (unsigned i = 0; i < keys.size(); ++i)
    keys[i] = i * 2654435761U;

  thrust::device_vector<unsigned> deviceKeys(keys.begin(), keys.end());
  thrust::sort(deviceKeys.begin(), deviceKeys.end());
  thrust::copy(deviceKeys.begin(), deviceKeys.end(), sorted.begin());

  std::sort(keys.begin(), keys.end());
  std::printf("%zu keys are %s\n", keys.size(), sorted == keys ? "sorted" : "NOT sorted");
  return sorted == keys ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "cannot sort: %s\n", error.what());
  return 1;
}
