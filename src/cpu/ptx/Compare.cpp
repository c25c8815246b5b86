// PTX's comparisons and selections.
#include "cpu/ptx/Instructions.h"

using namespace llvm;

namespace warpcc::cpu::ptx {

CmpInst::Predicate takeComparison(Emitter &e, DataType type) {
  // The names are in the order of LLVM's predicates.
  if (type.isFloat())
    return CmpInst::Predicate(CmpInst::FCMP_OEQ +
                              e.require({"eq", "gt", "ge", "lt", "le", "ne", "num", "nan", "equ",
                                         "gtu", "geu", "ltu", "leu", "neu"}));
  auto predicate = CmpInst::Predicate(
      CmpInst::ICMP_EQ + e.require({"eq", "ne", "hi", "hs", "lo", "ls", "gt", "ge", "lt", "le"}));
  return type.isSigned() ? predicate : ICmpInst::getUnsignedPredicate(predicate);
}

/// One result for each lane.
static Terms compareSources(Emitter &e, DataType type) {
  CmpInst::Predicate predicate = takeComparison(e, type);
  FloatModifiers modifiers(e);
  Terms results;
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    auto source = [&](unsigned index) {
      IrValue bits = e.read(index, type).part(lane, type.bits);
      return type.isFloat() ? modifiers.decode(bits, type) : bits;
    };
    results.push_back(e.term(e.CreateCmp(predicate, source(1), source(2))));
  }
  return results;
}

/// Applies .and, .or or .xor with the last operand.
static void combineWithPredicate(Emitter &e, Terms &results) {
  constexpr Instruction::BinaryOps operations[] = {Instruction::And, Instruction::Or,
                                                   Instruction::Xor};
  if (std::optional<unsigned> index = e.takeOneOf({"and", "or", "xor"}))
    for (IrValue &result : results)
      result = e.term(e.CreateBinOp(operations[*index], result, e.read(3, 1)));
}

static void setPredicate(Emitter &e) {
  Terms results = compareSources(e, e.type());
  if (results.size() == 1)
    results.push_back(~results[0]);
  combineWithPredicate(e, results);
  e.writePair(results[0], results[1]);
}

static void set(Emitter &e) {
  DataType type = e.type(0);
  Terms results = compareSources(e, e.type(1));
  combineWithPredicate(e, results);
  unsigned width = divideCeil(type.totalBits(), results.size());
  IrValue truth = type.isFloat() ? encode(e.term(ConstantFP::get(e.getFloatTy(), 1)), type.format)
                                 : e.word(~0U).resize(width);
  for (IrValue &result : results)
    result = result.select(truth, 0);
  e.write(concatenate(results));
}

static void selectBySign(Emitter &e) {
  DataType tested = e.type(1);
  IrValue value = e.read(3, tested);
  IrValue first =
      tested.isFloat() ? FloatModifiers(e).decode(value, tested) >= 0 : ~value.isNegative();
  e.write(first.select(e.read(1, e.type()), e.read(2, e.type())));
}

Handlers comparisonInstructions() {
  static constexpr Handler handlers[] = {
      {"setp", setPredicate},
      {"set", set},
      {"slct", selectBySign},
      {"selp",
       [](Emitter &e) { e.write(e.read(3, 1).select(e.read(1, e.type()), e.read(2, e.type()))); }},
  };
  return handlers;
}

} // namespace warpcc::cpu::ptx
