// A launch's constant argument unrolls a loop, and a launch with another value is still right.
// RUN: %warpcc %emulated --verify-ir -I%root/test/programs %s -o %t
// RUN: env WARPCC_MULTIPROCESSORS=1 WARPCC_LOG=launch %t 2>&1 | FileCheck %s
// RUN: %warpcc -c -I%root/test/programs %s -o %t.o -Xptxas -v 2>&1 | FileCheck %s --check-prefix=BUILT
// BUILT-NOT: {{changing|mixed}}{{.*}}$fixed
// BUILT: windowSums{{.*}}$fixed
// BUILT-NOT: {{changing|mixed}}{{.*}}$fixed
// RUN: %warpcc -c -I%root/test/programs %s -o %t.o -Xptxas -v --disable-opt=launch-constants 2>&1 | not grep '$fixed'
#include "device/expect.h"

constexpr int count = 5120, widest = 8;

__device__ void sumWindow(int *out, const int *in, int width) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < width; ++k)
    sum += in[i + k];
  out[i] = sum;
}

template <class Width> __global__ void windowSums(int *out, const int *in, Width width) {
  sumWindow(out, in, width);
}
__global__ void changing(int *out, const int *in, int width) { sumWindow(out, in, width); }
__global__ void mixed(int *out, const int *in, int width) { sumWindow(out, in, width); }

static void verify(const int *out, int width) {
  CHECK_LAUNCH();
  for (int i = 0; i < count; ++i)
    CHECK_EQ(out[i], i * width + width * (width - 1) / 2);
}

int main(int argc, char **) {
  int *in = managed<int>(count + widest), *out = managed<int>(count);
  for (int i = 0; i < count + widest; ++i)
    in[i] = i;
  // CHECK: windowSums{{.*}} variant=fixed_coarse4
  short three = 3;
  windowSums<<<count / 256, 256>>>(out, in, three);
  verify(out, 3);

  // The compiler does not see whose launch this is. CHECK-NOT: variant=fixed
  auto *unseen = windowSums<short>;
  unseen<<<count / 256, 256>>>(out, in, 4);
  verify(out, 4);

  int width = 3;
  width += argc;
  changing<<<count / 256, 256>>>(out, in, width);
  verify(out, 4);
  mixed<<<count / 256, 256>>>(out, in, 3);
  mixed<<<count / 256, 256>>>(out, in, 5);
  verify(out, 5);
}
