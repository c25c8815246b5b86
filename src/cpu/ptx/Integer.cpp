// PTX's integer arithmetic.
#include "cpu/ptx/Instructions.h"

using namespace llvm;

namespace warpcc::cpu::ptx {

using Sources = ArrayRef<IrValue>;

/// Adds or subtracts, with the carry flag where the opcode ends in `c` or .cc asks for it.
static IrValue addWithCarry(Emitter &e, IrValue a, IrValue b, bool subtract) {
  bool readsCarry = e.opcode().ends_with("c"), writesCarry = e.take("cc");
  if (!readsCarry && !writesCarry)
    return subtract ? a - b : a + b;
  unsigned bits = a.bits();
  // As in the hardware, a subtraction adds the complement, and its flag means "no borrow".
  IrValue sum = a.resize(2 * bits) + (subtract ? ~b : b).resize(2 * bits);
  AllocaInst *carry = e.registers.carry(e);
  sum = sum + (readsCarry ? e.term(e.CreateLoad(e.getInt1Ty(), carry)).resize(2 * bits)
                          : sum.like(subtract));
  if (writesCarry)
    e.CreateStore(sum.part(bits, 1), carry);
  return sum.resize(bits);
}

static void addOrSubtract(Emitter &e) {
  bool subtract = e.opcode().starts_with("sub"), saturating = e.take("sat");
  e.writeLanes(e.type(), 2, [&](Sources s) {
    if (saturating)
      return s[0].apply(subtract ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, s[1]);
    return addWithCarry(e, s[0], s[1], subtract);
  });
}

/// mul, mad, madc, mul24 and mad24.
static void multiply(Emitter &e) {
  enum Half { Low, High, Wide };
  DataType type = e.type();
  bool is24 = e.opcode().ends_with("24");
  auto factor = [&](unsigned index) {
    return e.read(index, is24 ? 24 : type.bits).resize(2 * type.bits, type.isSigned());
  };
  IrValue product = factor(1) * factor(2);
  if (unsigned half = e.require({"lo", "hi", "wide"}); half != Wide)
    product = (half == Low ? product : product >> (is24 ? 16 : type.bits)).resize(type.bits);
  if (e.opcode().starts_with("mul"))
    return e.write(product);
  IrValue addend = e.read(3, product.bits());
  e.write(e.take("sat") ? product.apply(Intrinsic::sadd_sat, addend)
                        : addWithCarry(e, product, addend, false));
}

static void divideOrRemainder(Emitter &e) {
  DataType type = e.type();
  e.write(divide(e.read(1, type), e.read(2, type), type.isSigned(), e.opcode() == "rem"));
}

static void emitIntegerMinMax(Emitter &e) {
  bool isSigned = e.type().isSigned(), relu = e.take("relu");
  e.writeLanes(e.type(), 2, [&](Sources s) {
    IrValue result = e.opcode() == "min" ? s[0].min(s[1], isSigned) : s[0].max(s[1], isSigned);
    return relu ? result.max(0, true) : result;
  });
}

static void sumOfAbsoluteDifference(Emitter &e) {
  bool isSigned = e.type().isSigned();
  e.writeLanes(e.type(), 3, [&](Sources s) {
    return s[0].max(s[1], isSigned) - s[0].min(s[1], isSigned) + s[2];
  });
}

static void dotProduct(Emitter &e) {
  unsigned terms = e.opcode() == "dp4a" ? 4 : 2;
  unsigned firstByte = terms == 2 ? 2 * e.require({"lo", "hi"}) : 0;
  IrValue a = e.read(1), b = e.read(2), sum = e.read(3);
  for (unsigned i = 0; i < terms; ++i)
    sum = sum + a.part(i, 32 / terms).resize(32, e.type(0).isSigned()) *
                    b.part(firstByte + i, 8).resize(32, e.type(1).isSigned());
  e.write(sum);
}

Handlers integerInstructions() {
  static constexpr Handler handlers[] = {
      {"add", addOrSubtract},
      {"addc", addOrSubtract},
      {"sub", addOrSubtract},
      {"subc", addOrSubtract},
      {"mul", multiply},
      {"mul24", multiply},
      {"mad", multiply},
      {"madc", multiply},
      {"mad24", multiply},
      {"div", divideOrRemainder},
      {"rem", divideOrRemainder},
      {"min", emitIntegerMinMax},
      {"max", emitIntegerMinMax},
      {"sad", sumOfAbsoluteDifference},
      {"dp4a", dotProduct},
      {"dp2a", dotProduct},
      {"abs", [](Emitter &e) { e.writeLanes(e.type(), 1, [](Sources s) { return s[0].abs(); }); }},
      {"neg", [](Emitter &e) { e.writeLanes(e.type(), 1, [](Sources s) { return -s[0]; }); }},
  };
  return handlers;
}

} // namespace warpcc::cpu::ptx
