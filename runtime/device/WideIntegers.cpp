// Conversions between 128-bit integers and floating point, which the hardware lacks. Those to
// integers saturate, like the narrower ones.

using Word = unsigned long long;
using Wide = unsigned __int128;

constexpr Wide signBit = Wide(1) << 127;

template <class Real> static Real fromUnsigned(Wide value) {
  Word high = value >> 64;
  if (high == 0)
    return Real(Word(value));
  // The bits that are shifted out matter only as a tie-breaker, so one bit can stand for them all.
  int excess = 64 - __builtin_clzll(high);
  Word kept = Word(value >> excess) | Word(value << (128 - excess) != 0);
  return Real(kept) * Real(Word(1) << (excess - 1)) * 2;
}

template <class Real> static Real fromSigned(Wide value) {
  return value < signBit ? fromUnsigned<Real>(value) : -fromUnsigned<Real>(-value);
}

static Wide toUnsigned(double value) {
  if (!(value > 0))
    return 0;
  if (value >= 0x1p128)
    return ~Wide(0);
  Word high = Word(value * 0x1p-64);
  return Wide(high) << 64 | Word(value - double(high) * 0x1p64);
}

static Wide toSigned(double value) {
  Wide magnitude = toUnsigned(__builtin_fabs(value));
  if (value < 0)
    return magnitude < signBit ? -magnitude : signBit;
  return magnitude < signBit ? magnitude : signBit - 1;
}

#define CONVERSIONS(Real)                                                                          \
  Real __warpcc_from_signed_##Real(Wide value) { return fromSigned<Real>(value); }                 \
  Real __warpcc_from_unsigned_##Real(Wide value) { return fromUnsigned<Real>(value); }             \
  Wide __warpcc_to_signed_##Real(Real value) { return toSigned(value); }                           \
  Wide __warpcc_to_unsigned_##Real(Real value) { return toUnsigned(value); }

extern "C" {
CONVERSIONS(float)
CONVERSIONS(double)
}
