// Unsigned arithmetic may wrap, so with unsigned indices a[i + k + 1] need not be next to a[i + k],
// and a loop must work out each address afresh. The guard can see that this launch's offsets stay
// within 31 bits, and the arithmetic is then marked as exact. That also restores the mark where
// InstCombine has dropped it from signed arithmetic.
#include "gpu/variants/RangeAnalysis.h"
#include "gpu/variants/Transforms.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {

/// The additions and multiplications that may wrap, behind the indices that `widening` extends.
static SmallVector<Instruction *> inexactSteps(VariantBuilder &variantBuilder, Offsets which,
                                               unsigned widening) {
  LoopInfo &loops = variantBuilder.analysis<LoopAnalysis>();
  auto isWanted = [&](Instruction &instruction) {
    return which == Offsets::All || loops.getLoopFor(instruction.getParent());
  };
  SmallSetVector<Value *, 16> offsets;
  for (Instruction &instruction : instructions(*variantBuilder.function))
    if (instruction.getOpcode() == widening &&
        instruction.getOperand(0)->getType()->isIntegerTy(32) && isWanted(instruction) &&
        any_of(instruction.users(), IsaPred<GetElementPtrInst>))
      offsets.insert(instruction.getOperand(0));

  SmallVector<Instruction *> steps;
  for (size_t next = 0; next < offsets.size(); ++next) {
    auto *step = dyn_cast<Instruction>(offsets[next]);
    if (!step || !isWanted(*step) ||
        !(isa<PHINode>(step) ||
          is_contained({Instruction::Add, Instruction::Mul}, step->getOpcode())))
      continue;
    offsets.insert_range(step->operand_values());
    if (!isa<PHINode>(step) && !step->hasNoSignedWrap())
      steps.push_back(step);
  }
  return steps;
}

static bool markExact(VariantBuilder &variantBuilder, Offsets which) {
  RangeAnalysis ranges(variantBuilder);
  SmallVector<std::pair<Instruction *, bool>> exact;
  for (bool isUnsigned : {true, false})
    for (Instruction *step :
         inexactSteps(variantBuilder, which, isUnsigned ? Instruction::ZExt : Instruction::SExt)) {
      auto rangeOf = [&](Value *value) { return ranges.of(value, step->getParent()); };
      LaunchExpr left = rangeOf(step->getOperand(0)).bounds,
                 right = rangeOf(step->getOperand(1)).bounds;
      if (!rangeOf(step).isDerived || (isUnsigned && right.asConstant().value_or(0) < 0))
        continue;
      // A result that may have wrapped has the bounds of any integer, which fail either test.
      LaunchExpr result =
          left.apply(step->getOpcode() == Instruction::Add ? launch::Op::Add : launch::Op::Multiply,
                     right, 32);
      variantBuilder.requireAtLeast(isUnsigned ? left.min(right).min(result) : result,
                                    isUnsigned ? 0 : -INT32_MAX, "an offset may not fit 31 bits");
      exact.emplace_back(step, isUnsigned);
    }
  for (auto [step, isUnsigned] : exact) {
    step->setHasNoSignedWrap();
    if (isUnsigned)
      step->setHasNoUnsignedWrap();
  }
  return !exact.empty();
}

bool narrowOffsets(VariantBuilder &variantBuilder, Offsets which) {
  return variantBuilder.transform(
      "narrow-offsets", [&] { return markExact(variantBuilder, which); }, "instcombine");
}

} // namespace warpcc
