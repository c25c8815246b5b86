// PTX's logic, shifts and bit fields.
#include "cpu/ptx/Instructions.h"

using namespace llvm;

namespace warpcc::cpu::ptx {

static IrValue source(Emitter &e, unsigned index) { return e.read(index, e.type()); }

/// `count` ones at the low end, in the type of `model`.
static IrValue lowOnes(IrValue model, IrValue count) {
  return ~shift(Instruction::Shl, model.like(-1), count);
}

static IrValue leadingZeros(IrValue value) {
  IRBuilderBase &ir = value.ir();
  return value.with(ir.CreateBinaryIntrinsic(Intrinsic::ctlz, value, ir.getFalse())).resize(32);
}

/// A count of bits, which .wrap takes modulo 32 and .clamp limits to 32.
static IrValue limitCount(IrValue count, bool clamp) { return clamp ? count.min(32) : count & 31; }

static void shiftRight(Emitter &e) {
  e.write(
      shift(e.type().isSigned() ? Instruction::AShr : Instruction::LShr, source(e, 1), e.read(2)));
}

static void funnelShift(Emitter &e) {
  bool left = e.require({"r", "l"});
  IrValue count = limitCount(e.read(3), e.require({"wrap", "clamp"})).resize(64);
  IrValue both = concatenate({e.read(1), e.read(2)});
  e.write(left ? (both << count).part(1, 32) : (both >> count).part(0, 32));
}

static void lookUpLogic(Emitter &e) {
  IrValue a = e.read(1), b = e.read(2), c = e.read(3), table = e.read(4), result = e.word(0);
  for (unsigned row = 0; row < 8; ++row) {
    IrValue matching = (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    result = result | (matching & table.part(row, 1).resize(32, true));
  }
  e.write(result);
}

static void findHighestBit(Emitter &e) {
  IrValue value = source(e, 1);
  if (e.type().isSigned())
    value = value.isNegative().select(~value, value);
  IrValue zeros = leadingZeros(value);
  e.write((value == 0).select(-1, e.take("shiftamt") ? zeros : e.word(value.bits() - 1) - zeros));
}

static void extractField(Emitter &e) {
  IrValue value = source(e, 1), start = e.read(2) & 0xff, length = e.read(3) & 0xff;
  bool isSigned = e.type().isSigned();
  IrValue shifted = shift(isSigned ? Instruction::AShr : Instruction::LShr, value, start);
  IrValue mask = lowOnes(value, length), field = shifted & mask;
  if (isSigned)
    field = ((shifted & (mask ^ mask >> 1)) != 0).select(field | ~mask, field);
  e.write(field);
}

static void insertField(Emitter &e) {
  IrValue field = source(e, 1), base = source(e, 2), start = e.read(3) & 0xff;
  IrValue mask = shift(Instruction::Shl, lowOnes(base, e.read(4) & 0xff), start);
  e.write((base & ~mask) | (shift(Instruction::Shl, field, start) & mask));
}

static void extendField(Emitter &e) {
  IrValue value = e.read(1),
          mask = lowOnes(value, limitCount(e.read(2), e.require({"wrap", "clamp"})));
  IrValue sign = e.type().isSigned() ? mask ^ mask >> 1 : e.word(0);
  e.write(((value & mask) ^ sign) - sign);
}

static void makeMask(Emitter &e) {
  bool clamp = e.require({"wrap", "clamp"});
  IrValue ones = lowOnes(e.word(0), limitCount(e.read(2), clamp));
  e.write(shift(Instruction::Shl, ones, limitCount(e.read(1), clamp)));
}

static void permuteBytes(Emitter &e) {
  // What each mode means as an ordinary selector, for each value of its two low bits.
  constexpr uint64_t selectorsOfMode[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                          0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                          0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  IrValue bytes = concatenate({e.read(1), e.read(2)}), selectors = e.read(3, 64);
  if (auto mode = e.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}))
    selectors = selectors.like(selectorsOfMode[*mode]) >> (selectors & 3) * 16;
  Terms result;
  for (unsigned i = 0; i < 4; ++i) {
    IrValue selector = selectors >> 4 * i, byte = (bytes >> (selector & 7) * 8).resize(8);
    result.push_back(selector.part(3, 1).select(byte.shiftRight(7, true), byte));
  }
  e.write(concatenate(result));
}

Handlers bitInstructions() {
  using E = Emitter;
  static constexpr Handler handlers[] = {
      {"mov", [](E &e) { e.write(source(e, 1)); }},
      {"and", [](E &e) { e.write(source(e, 1) & source(e, 2)); }},
      {"or", [](E &e) { e.write(source(e, 1) | source(e, 2)); }},
      {"xor", [](E &e) { e.write(source(e, 1) ^ source(e, 2)); }},
      {"not", [](E &e) { e.write(~source(e, 1)); }},
      {"cnot", [](E &e) { e.write(source(e, 1) == 0); }},
      {"shl", [](E &e) { e.write(shift(Instruction::Shl, source(e, 1), e.read(2))); }},
      {"shr", shiftRight},
      {"shf", funnelShift},
      {"lop3", lookUpLogic},
      {"popc", [](E &e) { e.write(source(e, 1).apply(Intrinsic::ctpop)); }},
      {"clz", [](E &e) { e.write(leadingZeros(source(e, 1))); }},
      {"brev", [](E &e) { e.write(source(e, 1).apply(Intrinsic::bitreverse)); }},
      {"bfind", findHighestBit},
      {"fns",
       [](E &e) { e.write(e.call(PRIMITIVE(find_nth_set), e.read(1), e.read(2), e.read(3))); }},
      {"bfe", extractField},
      {"bfi", insertField},
      {"szext", extendField},
      {"bmsk", makeMask},
      {"prmt", permuteBytes},
  };
  return handlers;
}

} // namespace warpcc::cpu::ptx
