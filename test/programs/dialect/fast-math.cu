// flags: --use_fast_math
// It flushes denormals and picks the fast functions. It reorders nothing, and leaves the host alone.
#include "device/expect.h"

__global__ void fastMath(float one, float tiny) {
  float big = 0x1p24f * one;
  EXPECT((big + one) - big == 0);
  EXPECT(__float_as_int(tiny * (one + one)) == 0);
  EXPECT(sinf(100 * one) == __sinf(100 * one) && expf(3 * one) == __expf(3 * one));
  EXPECT(isnan(sqrtf(-one)) && isinf(one / (one - one)));
}

int main(int argc, char **) {
  volatile float tiny = 0x1p-140f;
  CHECK(tiny * 2 * argc > 0);
  fastMath<<<1, 1>>>(1, tiny);
  checkExpectations();
}
