// PTX's cvt.
#include "cpu/ptx/Instructions.h"

using namespace llvm;

namespace warpcc::cpu::ptx {

static void packIntegers(Emitter &e) {
  e.require({"sat"});
  DataType to = e.type(0);
  auto narrowed = [&](unsigned index) {
    return saturate(e.read(index).resize(64, true), to.bits, to.isSigned()).resize(to.bits);
  };
  IrValue packed = concatenate({narrowed(2), narrowed(1)}).resize(32);
  e.write(to.bits >= 16 ? packed : packed | e.read(3) << 2 * to.bits);
}

static void convertInteger(Emitter &e, DataType to, DataType from) {
  IrValue value = e.read(1, from);
  if (e.take("sat"))
    value = saturate(value.resize(2 * std::max(from.bits, to.bits), from.isSigned()), to.bits,
                     to.isSigned());
  e.write(value.resize(to.bits, from.isSigned()), to.isSigned());
}

/// A value that gives the right result once it is encoded as `to`.
static IrValue integerToFloat(Emitter &e, IrValue value, bool isSigned, DataType to,
                              Rounding rounding) {
  auto convert = [&](IrValue integer, Type *type) {
    return e.term(isSigned ? e.CreateSIToFP(integer, type) : e.CreateUIToFP(integer, type));
  };
  if (rounding == Rounding::Nearest && to.bits >= 32)
    return convert(value, to.bits == 32 ? e.getFloatTy() : e.getDoubleTy());
  if (value.bits() <= 32)
    return convert(value, e.getDoubleTy());
  IrValue low = value & 0xffffffffLL;
  IrValue highPart = convert(value - low, e.getDoubleTy()), lowPart = convert(low, e.getDoubleTy());
  if (to.format != doubleFormat)
    return addRoundingToOdd(highPart, lowPart);
  return e.call(PRIMITIVE(rounded), RoundedOp::Add, rounding, highPart, lowPart, lowPart);
}

static void convert(Emitter &e) {
  if (e.take("pack"))
    return packIntegers(e);
  DataType to = e.type(0), from = e.type(1);
  if (!to.isFloat() && !from.isFloat())
    return convertInteger(e, to, from);

  std::optional<unsigned> integral = e.takeOneOf({"rni", "rzi", "rmi", "rpi"});
  FloatModifiers input(e), output = input;
  // In a conversion, only floats are flushed.
  input.flush &= from.format == singleFormat;
  output.flush &= to.format == singleFormat;

  Terms results;
  for (unsigned lane = 0; lane < to.lanes; ++lane) {
    // Of two sources, the first goes to the high lane.
    IrValue value = from.lanes == to.lanes ? e.read(1, from).part(lane, from.bits)
                                           : e.read(to.lanes - lane, from);
    value = from.isFloat() ? input.decode(value, from)
                           : integerToFloat(e, value, from.isSigned(), to, output.rounding);
    // The conversion to an integer rounds towards zero by itself.
    if (integral && (to.isFloat() || Rounding(*integral) != Rounding::Zero))
      value = roundToIntegral(value, Rounding(*integral));
    results.push_back(to.isFloat() ? output.encode(value, to)
                                   : floatToInteger(value, e.getIntNTy(to.bits), to.isSigned()));
  }
  e.write(concatenate(results), to.isSigned());
}

Handlers conversionInstructions() {
  static constexpr Handler handlers[] = {{"cvt", convert}};
  return handlers;
}

} // namespace warpcc::cpu::ptx
