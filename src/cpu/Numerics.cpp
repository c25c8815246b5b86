#include "cpu/Numerics.h"

using namespace llvm;

namespace warpcc::cpu {

IrValue divide(IrValue dividend, IrValue divisor, bool isSigned, bool remainder) {
  using enum Instruction::BinaryOps;
  // An operand that was never set must not be zero for the division and something else for the test.
  divisor = divisor.with(divisor.ir().CreateFreeze(divisor));
  IrValue isZero = divisor == 0, negates = divisor == -1;
  IrValue safeDivisor = (isSigned ? isZero | negates : isZero).select(1, divisor);
  auto opcode = isSigned ? (remainder ? SRem : SDiv) : (remainder ? URem : UDiv);
  IrValue result = dividend.with(dividend.ir().CreateBinOp(opcode, dividend, safeDivisor));
  if (isSigned && !remainder)
    result = negates.select(-dividend, result);
  return isZero.select(-1, result);
}

IrValue shift(Instruction::BinaryOps direction, IrValue value, IrValue count) {
  unsigned width = value.type()->getScalarSizeInBits();
  IrValue limited = count.with(count.ir().CreateZExtOrTrunc(count.min(width - 1), value.type()));
  IrValue result = value.with(value.ir().CreateBinOp(direction, value, limited));
  return direction == Instruction::AShr ? result : (count < width).select(result, 0);
}

IrValue saturate(IrValue value, unsigned bits, bool toSigned) {
  auto bound = [&](const APInt &limit) {
    return value.with(value.ir().getInt(limit)).resize(value.bits(), toSigned);
  };
  return value.max(bound(toSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits)), true)
      .min(bound(toSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)), true);
}

IrValue floatToInteger(IrValue value, Type *integer, bool isSigned) {
  IrValue result = value.with(value.ir().CreateIntrinsic(
      isSigned ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, {integer, value.type()}, {value}));
  unsigned width = integer->getScalarSizeInBits();
  if (width != 64 && !value.type()->getScalarType()->isDoubleTy())
    return result;
  // Conversions with a 64-bit side turn NaN into the sign bit alone, and the others into zero.
  return value.isNan().select(value.with(ConstantInt::get(integer, APInt::getSignMask(width))),
                              result);
}

double FloatFormat::largest() const {
  double step = std::ldexp(1, -int(fractionBits));
  return hasInfinity ? std::ldexp(2 - step, bias()) : std::ldexp(2 - 2 * step, bias() + 1);
}

IrValue decode(IrValue bits, FloatFormat format) {
  IRBuilderBase &ir = bits.ir();
  if (format == doubleFormat)
    return bits.as(ir.getDoubleTy());
  if (format.exponentBits == singleFormat.exponentBits)
    return (bits.resize(32) << (32 - bits.bits())).as(ir.getFloatTy());
  if (format.exponentBits == halfFormat.exponentBits)
    return (bits.resize(16) << (16 - bits.bits())).as(ir.getHalfTy()).toFloat(ir.getFloatTy());
  // With a zero put in front of its exponent, e4m3 is a half that is 256 times too small.
  IrValue wide = bits.resize(16), magnitude = wide & 0x7f;
  IrValue value = decode((wide & 0x80) << 8 | magnitude << 7, halfFormat) * 256;
  return (magnitude == 0x7f).select(NAN, value);
}

IrValue roundToIntegral(IrValue value, Rounding rounding) {
  constexpr Intrinsic::ID byRounding[] = {Intrinsic::roundeven, Intrinsic::trunc, Intrinsic::floor,
                                          Intrinsic::ceil, Intrinsic::round};
  return value.apply(byRounding[size_t(rounding)]);
}

/// Scales a double so that the format's last place is one, rounds it there, and scales it back.
static IrValue roundToFormat(IrValue value, FloatFormat format, Rounding rounding) {
  constexpr unsigned shift = doubleFormat.fractionBits;
  const int bias = doubleFormat.bias();
  IrValue exponent = (value.asInteger() >> shift & 0x7ff).max(bias + 1 - format.bias());
  IrValue lastPlace = exponent - format.fractionBits;
  IrValue scaled = value * ((lastPlace.like(2 * bias) - lastPlace) << shift).as(value.type());
  IrValue rounded = roundToIntegral(scaled, rounding) * (lastPlace << shift).as(value.type());

  bool mayGrow = rounding != Rounding::Zero && rounding != Rounding::Down;
  bool mayShrink = rounding != Rounding::Zero && rounding != Rounding::Up;
  double largest = format.largest();
  rounded = (rounded > largest).select(mayGrow ? INFINITY : largest, rounded);
  rounded = (rounded < -largest).select(mayShrink ? -INFINITY : -largest, rounded);
  return (value.abs() == INFINITY).select(value, rounded);
}

IrValue encode(IrValue value, FloatFormat format, Rounding rounding) {
  IRBuilderBase &ir = value.ir();
  if (format == doubleFormat)
    return value.toFloat(ir.getDoubleTy()).asInteger();
  bool fromFloat = value.type()->isFloatTy();
  bool isNative = format == singleFormat || (format == halfFormat && fromFloat);
  if (!isNative || rounding != Rounding::Nearest)
    value = roundToFormat(value.toFloat(ir.getDoubleTy()), format, rounding);
  value = value.toFloat(ir.getFloatTy());
  if (format == singleFormat)
    return value.asInteger();

  IrValue bits = value.asInteger();
  if (format == e4m3Format) {
    IrValue half = (value / 256).toFloat(ir.getHalfTy()).asInteger();
    bits = (half & 0x8000) | half << 1;
  } else if (format.exponentBits == halfFormat.exponentBits) {
    bits = value.toFloat(ir.getHalfTy()).asInteger();
  }
  bits = (bits >> (bits.bits() - format.bits())).resize(format.bits());
  return value.isNan().select((1U << (format.bits() - 1)) - 1, bits);
}

IrValue flushSubnormal(IrValue value, FloatFormat format) {
  IrValue zero = value.like(0).apply(Intrinsic::copysign, value);
  return (value.abs() < format.smallestNormal()).select(zero, value);
}

IrValue addRoundingToOdd(IrValue a, IrValue b) {
  IrValue sum = a + b, fromB = sum - a;
  IrValue error = (a - (sum - fromB)) + (b - fromB);
  IrValue bits = sum.asInteger();
  IrValue wentOutward = (bits ^ error.asInteger()) >> 63;
  return (error.abs() > 0).select((bits - wentOutward) | 1, bits).as(sum.type());
}

} // namespace warpcc::cpu
