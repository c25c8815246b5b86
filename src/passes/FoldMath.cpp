// libdevice's functions are tens of instructions, some approximate, so LLVM cannot fold them.
//
//   acos(-1.0)   =>   3.14159...     with the host's math library, as nvcc does
//   pow(x, 2)    =>   x * x          also for the exponents 1 and -1
//   pow(2, n)    =>   its bits       for an integer n
//
// The one operation gives the correctly rounded power, special values included, so it is at least as
// accurate as libdevice.
#include "passes/Passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

using namespace llvm;

namespace warpcc {

/// The name of the double version of the libdevice function that is called, if one is.
static StringRef mathName(const CallInst &call) {
  StringRef name = call.getCalledFunction() ? call.getCalledFunction()->getName() : "";
  return name.consume_front("__nv_") && (call.getType()->isDoubleTy() || name.consume_back("f"))
             ? name
             : "";
}

static std::optional<double> evaluate(StringRef name, ArrayRef<double> operands) {
  if (name == "pow")
    return pow(operands[0], operands[1]);
  if (name == "atan2")
    return atan2(operands[0], operands[1]);
  // clang-format off
  auto *function = StringSwitch<double (*)(double)>(name)
      .Case("sin", sin).Case("cos", cos).Case("tan", tan)
      .Case("asin", asin).Case("acos", acos).Case("atan", atan)
      .Case("sinh", sinh).Case("cosh", cosh).Case("tanh", tanh)
      .Case("exp", exp).Case("exp2", exp2)
      .Case("log", log).Case("log2", log2).Case("log10", log10)
      .Default(nullptr);
  // clang-format on
  return function ? std::optional(function(operands[0])) : std::nullopt;
}

/// What becomes of a subnormal or a NaN depends on the GPU and on -ftz.
static bool isOrdinary(const Value *value) {
  const auto *number = dyn_cast<ConstantFP>(value);
  return number && (number->isZero() || number->getValueAPF().isNormal());
}

static Value *foldConstant(CallInst &call, StringRef name) {
  if (!all_of(call.args(), isOrdinary))
    return nullptr;
  std::optional<double> exact =
      evaluate(name, map_to_vector(call.args(), [](Value *operand) {
                 return cast<ConstantFP>(operand)->getValueAPF().convertToDouble();
               }));
  Constant *result = exact ? ConstantFP::get(call.getType(), *exact) : nullptr;
  return result && isOrdinary(result) ? result : nullptr;
}

/// The product of two normal numbers, so that it overflows and underflows as it should.
static Value *powerOfTwo(IRBuilder<> &builder, CastInst &conversion) {
  Type *type = conversion.getType(), *bits = builder.getIntNTy(type->getScalarSizeInBits());
  int64_t bias = APFloat::semanticsMaxExponent(type->getFltSemantics());
  Value *exponent =
      builder.CreateIntCast(conversion.getOperand(0), bits, isa<SIToFPInst>(conversion));
  exponent =
      builder.CreateBinaryIntrinsic(isa<SIToFPInst>(conversion) ? Intrinsic::smin : Intrinsic::umin,
                                    exponent, ConstantInt::get(bits, 2 * bias));
  exponent = builder.CreateBinaryIntrinsic(Intrinsic::smax, exponent,
                                           ConstantInt::getSigned(bits, 2 - 2 * bias));
  auto normal = [&](Value *part) {
    Value *biased = builder.CreateAdd(part, ConstantInt::get(bits, bias));
    return builder.CreateBitCast(builder.CreateShl(biased, type->getFPMantissaWidth() - 1), type);
  };
  Value *half = builder.CreateAShr(exponent, 1);
  return builder.CreateFMul(normal(half), normal(builder.CreateSub(exponent, half)));
}

static Value *foldPower(CallInst &call) {
  IRBuilder<> builder(&call);
  Value *base = call.getArgOperand(0);
  if (auto *conversion = dyn_cast<CastInst>(call.getArgOperand(1));
      isa_and_present<SIToFPInst, UIToFPInst>(conversion) &&
      conversion->getSrcTy()->getScalarSizeInBits() <= 32 &&
      base == ConstantFP::get(base->getType(), 2))
    return powerOfTwo(builder, *conversion);
  auto *exponent = dyn_cast<ConstantFP>(call.getArgOperand(1));
  if (!exponent)
    return nullptr;
  if (exponent->isExactlyValue(2))
    return builder.CreateFMul(base, base);
  if (exponent->isExactlyValue(-1))
    return builder.CreateFDiv(ConstantFP::get(base->getType(), 1), base);
  return exponent->isExactlyValue(1) ? base : nullptr;
}

bool foldMath(Function &function, FunctionAnalysisManager &) {
  SmallVector<WeakVH> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction); call && !mathName(*call).empty())
      calls.emplace_back(call);
  bool changed = false;
  for (Value *survivor : calls) {
    auto *call = cast_or_null<CallInst>(survivor);
    Value *folded = call ? foldConstant(*call, mathName(*call)) : nullptr;
    if (call && !folded && mathName(*call) == "pow")
      folded = foldPower(*call);
    if (!folded)
      continue;
    // The next call's operands may become constants in their turn.
    replaceAndRecursivelySimplify(call, folded);
    changed = true;
  }
  return changed;
}

} // namespace warpcc
