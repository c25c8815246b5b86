// PTX's floating-point arithmetic, in every format and rounding. An instruction that is only
// approximate on a GPU gives the host's more accurate result.
#include "cpu/ptx/Instructions.h"

using namespace llvm;

namespace warpcc::cpu::ptx {

using Sources = ArrayRef<IrValue>;

FloatModifiers::FloatModifiers(Emitter &e)
    : rounding(e.takeRounding()), flush(e.take("ftz")), saturate(e.take("sat")),
      relu(e.take("relu")), finite(e.take("satfinite")) {}

IrValue FloatModifiers::decode(IrValue bits, DataType type) const {
  IrValue value = cpu::decode(bits, type.format);
  return flush ? flushSubnormal(value, type.format) : value;
}

static IrValue clampToUnit(IrValue value) {
  value = (value > 0).select(value, 0);
  return (value < 1).select(value, 1);
}

IrValue FloatModifiers::encode(IrValue value, DataType type) const {
  if (saturate)
    value = clampToUnit(value);
  if (relu)
    value = value.apply(Intrinsic::maximum, 0);
  if (double largest = type.format.largest(); finite)
    value = value.apply(Intrinsic::maximum, -largest).apply(Intrinsic::minimum, largest);
  IrValue bits = cpu::encode(value, type.format, rounding);
  if (flush)
    bits = cpu::encode(decode(bits, type), type.format);
  // tf32 lies at the high end of its register.
  return bits.resize(type.bits) << (type.bits - bits.bits());
}

/// `compute` takes and gives floats, or doubles.
static void writeFloats(Emitter &e, unsigned sourceCount,
                        function_ref<IrValue(Sources, Rounding)> compute) {
  DataType type = e.type();
  FloatModifiers modifiers(e);
  e.writeLanes(type, sourceCount, [&](Sources sources) {
    Terms values;
    for (IrValue bits : sources)
      values.push_back(modifiers.decode(bits, type));
    return modifiers.encode(compute(values, modifiers.rounding), type);
  });
}

static IrValue roundToNearest(RoundedOp op, Sources s) {
  switch (op) {
  case RoundedOp::Add:
    return s[0] + s[1];
  case RoundedOp::Multiply:
    return s[0] * s[1];
  case RoundedOp::Fma:
    return s[0].apply(Intrinsic::fma, s[1], s[2]);
  case RoundedOp::Divide:
    return s[0] / s[1];
  case RoundedOp::Sqrt:
    return s[0].apply(Intrinsic::sqrt);
  }
  llvm_unreachable("every operation is handled");
}

/// A value that gives the right result once it is encoded in the instruction's format.
static IrValue rounded(Emitter &e, RoundedOp op, Sources sources, Rounding rounding) {
  FloatFormat format = e.type().format;
  // A float has over twice a half's digits, so rounding twice does no harm to a sum or a product.
  bool isNative = format.bits() >= 32 || (format == halfFormat && op != RoundedOp::Fma);
  if (isNative && rounding == Rounding::Nearest)
    return roundToNearest(op, sources);

  Terms s;
  for (IrValue source : sources)
    s.push_back(source.toFloat(e.getDoubleTy()));
  if (format == doubleFormat || op == RoundedOp::Divide || op == RoundedOp::Sqrt) {
    s.resize(3, s[0]);
    return e.call(PRIMITIVE(rounded), op, rounding, s[0], s[1], s[2]);
  }
  // The product of two floats is exact in a double.
  IrValue first = op == RoundedOp::Add ? s[0] : s[0] * s[1];
  if (op == RoundedOp::Multiply)
    return first;
  // When rounding down, terms that cancel give -0.
  return rounding == Rounding::Down ? -addRoundingToOdd(-first, -s.back())
                                    : addRoundingToOdd(first, s.back());
}

template <RoundedOp op, unsigned sourceCount> static void arithmetic(Emitter &e) {
  e.ignore({"approx", "full"});
  writeFloats(e, sourceCount, [&](Sources s, Rounding r) { return rounded(e, op, s, r); });
}

static void subtract(Emitter &e) {
  writeFloats(e, 2,
              [&](Sources s, Rounding r) { return rounded(e, RoundedOp::Add, {s[0], -s[1]}, r); });
}

static void divideFloats(Emitter &e) {
  if (!e.take("approx"))
    return arithmetic<RoundedOp::Divide, 2>(e);
  // The hardware multiplies by the reciprocal, and flushes that of a huge divisor.
  writeFloats(e, 2, [](Sources s, Rounding) {
    return (s[1].abs() > 0x1p126)
        .select(s[0] * s[1].like(0).apply(Intrinsic::copysign, s[1]), s[0] / s[1]);
  });
}

static void reciprocal(Emitter &e) {
  e.ignore({"approx"});
  writeFloats(e, 1, [&](Sources s, Rounding r) {
    return rounded(e, RoundedOp::Divide, {s[0].like(1), s[0]}, r);
  });
}

static void reciprocalRoot(Emitter &e) {
  e.require({"approx"});
  writeFloats(e, 1, [](Sources s, Rounding) { return s[0].like(1) / s[0].apply(Intrinsic::sqrt); });
}

// The functions that follow are series, which can run in vector lanes. All but the first work in
// double, and so round as the C library's do.

/// The polynomial in `power` whose coefficients are base^k / k!, for k from `first` to `last`.
static IrValue factorialSeries(IrValue power, int first, int last, int step, double base = 1) {
  auto coefficient = [&](int k) { return std::pow(base, k) / std::tgamma(k + 1); };
  IrValue sum = power.like(coefficient(last));
  for (int k = last - step; k >= first; k -= step)
    sum = sum.apply(Intrinsic::fma, power, coefficient(k));
  return sum;
}

/// Within one unit in the last place of a float. Scaling takes two steps, to reach the subnormals.
static IrValue powerOfTwo(IrValue x) {
  constexpr int degree = 7;
  constexpr double rounder = 0x1.8p23;
  x = (x < -200).select(-200, x);
  x = (x > 200).select(200, x);
  IrValue shifted = x + rounder, whole = shifted.asInteger() - x.like(rounder).asInteger();
  IrValue half = whole.shiftRight(1, true);
  auto scale = [&](IrValue exponent) {
    return ((exponent + singleFormat.bias()) << singleFormat.fractionBits).as(x.type());
  };
  return factorialSeries(x - (shifted - rounder), 0, degree, 1, numbers::ln2) * scale(half) *
         scale(whole - half);
}

/// sin(x + quarters * pi / 2). Past 2^50 the result says nothing about x, as a GPU's does long before.
template <int quarters> static IrValue sine(IrValue x) {
  constexpr int degree = 15;
  constexpr double rounder = 0x1.8p52, restOfPi = 0x1.1a62633145c07p-53;
  x = x.toFloat(x.ir().getDoubleTy());
  IrValue shifted = x.apply(Intrinsic::fma, numbers::inv_pi, quarters * 0.5) + rounder;
  IrValue turns = shifted - rounder - quarters * 0.5;
  IrValue rest =
      turns.apply(Intrinsic::fma, -restOfPi, turns.apply(Intrinsic::fma, -numbers::pi, x));
  rest = (rest.abs() > 2).select(0, rest);
  IrValue result = factorialSeries(-(rest * rest), 1, degree, 2) * rest;
  return (result.asInteger() ^ shifted.asInteger() << 63).as(x.type());
}

/// With e = exp(2|x|) - 1, this is e / (e + 2). The series is that of a sixteenth of the exponent.
static IrValue hyperbolicTangent(IrValue x) {
  constexpr int degree = 13, doublings = 4;
  x = x.toFloat(x.ir().getDoubleTy());
  IrValue small = (x.abs() > 10).select(10, x.abs()) * (2.0 / (1 << doublings));
  IrValue e = factorialSeries(small, 1, degree, 1) * small;
  for (int step = 0; step < doublings; ++step)
    e = e * (e + 2);
  return (e / (e + 2)).apply(Intrinsic::copysign, x);
}

static IrValue binaryLogarithm(IrValue x) {
  constexpr int degree = 11;
  x = x.toFloat(x.ir().getDoubleTy());
  IrValue exponent = (x.asInteger() - x.like(numbers::inv_sqrt2).asInteger())
                         .shiftRight(doubleFormat.fractionBits, true);
  IrValue nearOne = (x.asInteger() - (exponent << doubleFormat.fractionBits)).as(x.type());
  IrValue ratio = (nearOne - 1) / (nearOne + 1), square = ratio * ratio, sum = x.like(0);
  for (int power = degree; power > 0; power -= 2)
    sum = sum.apply(Intrinsic::fma, square, 2 * numbers::log2e / power);
  IrValue result =
      sum.apply(Intrinsic::fma, ratio, x.with(x.ir().CreateSIToFP(exponent.resize(32), x.type())));
  return (x == 0).select(-INFINITY, (x < 0).select(NAN, (x < INFINITY).select(result, x)));
}

template <IrValue (*function)(IrValue)> static void series(Emitter &e) {
  e.require({"approx"});
  writeFloats(e, 1, [](Sources s, Rounding) { return function(s[0]); });
}

static void emitFloatMinMax(Emitter &e) {
  bool keepsNan = e.takeOneOf({"NaN", "nan"}).has_value();
  bool xorSign = e.take("xorsign"), magnitudes = e.take("abs");
  Intrinsic::ID id = e.opcode() == "min" ? (keepsNan ? Intrinsic::minimum : Intrinsic::minimumnum)
                                         : (keepsNan ? Intrinsic::maximum : Intrinsic::maximumnum);
  writeFloats(e, e.operandCount() == 4 ? 3 : 2, [&](Sources s, Rounding) {
    IrValue result = magnitudes ? s[0].abs() : s[0];
    for (IrValue next : s.drop_front())
      result = result.apply(id, magnitudes ? next.abs() : next);
    if (!xorSign)
      return result;
    return result.apply(Intrinsic::copysign,
                        (s[0].asInteger() ^ s[1].asInteger()).as(result.type()));
  });
}

static void testClass(Emitter &e) {
  // PTX counts zero as normal.
  const FPClassTest classes[] = {fcFinite, fcInf, ~fcNan, fcNan, fcNormal | fcZero, fcSubnormal};
  unsigned test = e.require({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  e.write(e.term(e.createIsFPClass(decode(e.read(1, e.type()), e.type().format), classes[test])));
}

Handlers floatInstructions() {
  using E = Emitter;
  static constexpr Handler handlers[] = {
      {"add", arithmetic<RoundedOp::Add, 2>},
      {"sub", subtract},
      {"mul", arithmetic<RoundedOp::Multiply, 2>},
      {"fma", arithmetic<RoundedOp::Fma, 3>},
      {"mad", arithmetic<RoundedOp::Fma, 3>},
      {"div", divideFloats},
      {"sqrt", arithmetic<RoundedOp::Sqrt, 1>},
      {"rcp", reciprocal},
      {"rsqrt", reciprocalRoot},
      {"sin", series<sine<0>>},
      {"cos", series<sine<1>>},
      {"lg2", series<binaryLogarithm>},
      {"ex2", series<powerOfTwo>},
      {"tanh", series<hyperbolicTangent>},
      {"min", emitFloatMinMax},
      {"max", emitFloatMinMax},
      {"testp", testClass},
      {"abs", [](E &e) { writeFloats(e, 1, [](Sources s, Rounding) { return s[0].abs(); }); }},
      {"neg", [](E &e) { writeFloats(e, 1, [](Sources s, Rounding) { return -s[0]; }); }},
      {"copysign",
       [](E &e) {
         writeFloats(e, 2,
                     [](Sources s, Rounding) { return s[1].apply(Intrinsic::copysign, s[0]); });
       }},
  };
  return handlers;
}

} // namespace warpcc::cpu::ptx
