// A GPU has no integer divider: `i / width` is some 20 instructions, and 70 in 64 bits. When the
// divisor is the same for the whole launch, the guard works out its reciprocal once:
//
//   i / d   =>   (i + mulhi(i, m)) >> s
//
// That is exact for any unsigned 32-bit i, if the sum keeps its carry. A dividend that may be negative
// gives up its sign first, and the guard checks that a 64-bit one fits.
#include "gpu/variants/RangeAnalysis.h"
#include "gpu/variants/Transforms.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {
namespace {

struct Division {
  Instruction *instruction;
  LaunchExpr divisor;
  /// The dividend is from 0 to 2^31 - 1.
  bool isSmall;
};

SmallVector<Division> findDivisions(VariantBuilder &variantBuilder) {
  RangeAnalysis ranges(variantBuilder);
  SmallVector<Division> divisions;
  SmallPtrSet<Value *, 8> smallResults;
  for (Instruction &division : instructions(*variantBuilder.function)) {
    bool isWide = division.getType()->isIntegerTy(64);
    if (!division.isIntDivRem() || !(isWide || division.getType()->isIntegerTy(32)))
      continue;
    Value *dividend = division.getOperand(0);
    RangeAnalysis::Range range = ranges.of(dividend, division.getParent());
    std::optional<LaunchExpr> divisor = ranges.uniform(division.getOperand(1));
    if (!divisor || divisor->asConstant() || (isWide && !range.isDerived))
      continue;
    if (isWide) {
      variantBuilder.requireAtLeast(range.bounds, 0, "a dividend may be negative");
      variantBuilder.requireAtMost(range.bounds, INT32_MAX, "a dividend may not fit 31 bits");
    }
    bool isSmall = isWide || smallResults.contains(dividend) ||
                   isKnownNonNegative(dividend, division.getDataLayout());
    if (isSmall)
      smallResults.insert(&division);
    divisions.push_back({&division, *divisor, isSmall});
  }
  return divisions;
}

void replace(VariantBuilder &variantBuilder, const Division &division) {
  auto [instruction, divisor, isSmall] = division;
  unsigned opcode = instruction->getOpcode();
  bool hasSign = !isSmall && (opcode == Instruction::SDiv || opcode == Instruction::SRem);
  IRBuilder<> builder(instruction);
  Type *word = builder.getInt32Ty(), *wide = builder.getInt64Ty(),
       *sum = isSmall || hasSign ? word : wide;
  auto argument = [&](launch::Op op, Type *type) {
    return builder.CreateZExt(variantBuilder.argument(builder, divisor.apply(op, divisor)), type);
  };

  Value *dividend = builder.CreateTrunc(instruction->getOperand(0), word);
  Value *size = hasSign
                    ? builder.CreateBinaryIntrinsic(Intrinsic::abs, dividend, builder.getFalse())
                    : dividend;
  Value *product =
      builder.CreateNUWMul(builder.CreateZExt(size, wide), argument(launch::Op::Multiplier, wide));
  Value *result = builder.CreateAdd(builder.CreateZExt(size, sum),
                                    builder.CreateTrunc(builder.CreateLShr(product, 32), sum));
  result = builder.CreateTrunc(builder.CreateLShr(result, argument(launch::Op::Shift, sum)), word);
  if (hasSign)
    result = builder.CreateSelect(builder.CreateIsNeg(dividend), builder.CreateNeg(result), result);
  if (opcode == Instruction::SRem || opcode == Instruction::URem)
    result = builder.CreateSub(
        dividend, builder.CreateMul(result, builder.CreateTrunc(instruction->getOperand(1), word)));
  instruction->replaceAllUsesWith(builder.CreateZExt(result, instruction->getType()));
  instruction->eraseFromParent();
}

} // namespace

bool strengthReduceDivisions(VariantBuilder &variantBuilder) {
  auto replaceAll = [&] {
    SmallVector<Division> divisions = findDivisions(variantBuilder);
    for (const Division &division : divisions)
      replace(variantBuilder, division);
    return !divisions.empty();
  };
  return variantBuilder.transform("multiply-for-divide", replaceAll, "early-cse");
}

} // namespace warpcc
