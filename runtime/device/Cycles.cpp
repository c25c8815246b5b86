// CUDA 13.5's fast sine and cosine of an angle in cycles. Its own instructions for them would need
// that toolkit's PTX.

/// Whole cycles go exactly. Adding 0 to them keeps the sign of -0.
static float radians(float cycles) {
  return (cycles - (__nvvm_round_f(cycles) + 0.0F)) * 6.28318530717958647692F;
}

extern "C" {
float __sin2pif(float cycles) { return __nvvm_sin_approx_ftz_f(radians(cycles)); }
float __cos2pif(float cycles) { return __nvvm_cos_approx_ftz_f(radians(cycles)); }

void __sincos2pif(float cycles, float *sine, float *cosine) {
  *sine = __sin2pif(cycles);
  *cosine = __cos2pif(cycles);
}
}
