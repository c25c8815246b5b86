// Arithmetic in which a GPU differs from x86, or which x86 lacks. Plain IR and inline PTX both use it.
#pragma once

#include "cpu/DeviceBuilder.h"

#include <cmath>

namespace warpcc::cpu {

/// Never traps. A zero divisor gives what the hardware's division routine does.
IrValue divide(IrValue dividend, IrValue divisor, bool isSigned, bool remainder);

/// A count past the width shifts every bit out.
IrValue shift(llvm::Instruction::BinaryOps direction, IrValue value, IrValue count);

/// Clamps an integer to the range of a narrower one.
IrValue saturate(IrValue value, unsigned bits, bool toSigned);

/// Rounds towards zero, and saturates.
IrValue floatToInteger(IrValue value, llvm::Type *integer, bool isSigned);

struct FloatFormat {
  unsigned exponentBits = 0, fractionBits = 0;
  /// Without one, the largest exponent holds numbers too, and only all ones is NaN.
  bool hasInfinity = true;

  unsigned bits() const { return 1 + exponentBits + fractionBits; }
  int bias() const { return (1 << (exponentBits - 1)) - 1; }
  double smallestNormal() const { return std::ldexp(1, 1 - bias()); }
  double largest() const;
  bool operator==(const FloatFormat &) const = default;
};

constexpr FloatFormat doubleFormat{11, 52}, singleFormat{8, 23}, halfFormat{5, 10},
    bfloatFormat{8, 7}, tf32Format{8, 10}, e5m2Format{5, 2}, e4m3Format{4, 3, false};

/// The value of a format's bits: a double for doubles, else a float.
IrValue decode(IrValue bits, FloatFormat format);

/// The bits of a float or double in `format`, rounded once.
IrValue encode(IrValue value, FloatFormat format, Rounding rounding = Rounding::Nearest);

IrValue roundToIntegral(IrValue value, Rounding rounding);

/// Replaces a value that is subnormal in `format` by a zero of its sign.
IrValue flushSubnormal(IrValue value, FloatFormat format = singleFormat);

/// The sum of two doubles, with its last bit set if it is inexact. Rounding that to a narrower
/// format gives what rounding the exact sum would.
IrValue addRoundingToOdd(IrValue a, IrValue b);

} // namespace warpcc::cpu
