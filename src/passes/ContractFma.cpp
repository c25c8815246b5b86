// Fuses multiplies into the adds that use them, as nvcc does, and then forbids any further fusing.
//
// Fusing changes the last bit of a result. Left to the back end and ptxas, it would depend on how
// the code was later unrolled or cloned, and a kernel's variants would disagree with it. The back
// end marks the remaining operations `.rn`, which ptxas leaves alone.
#include "passes/Passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc {
namespace {

struct Product {
  Instruction *multiply = nullptr;
  bool isNegated = false;
};

Product productIn(Value *operand) {
  bool isNegated = match(operand, m_FNeg(m_Value(operand)));
  auto *multiply = dyn_cast<Instruction>(operand);
  if (!multiply || multiply->getOpcode() != Instruction::FMul || !multiply->hasAllowContract())
    return {};
  return {multiply, isNegated};
}

void fuse(Instruction &sum, SmallVectorImpl<WeakTrackingVH> &replaced) {
  Product left = productIn(sum.getOperand(0)), right = productIn(sum.getOperand(1));
  if (!left.multiply && !right.multiply)
    return;
  // Of two products, fuse the one more likely to disappear.
  bool useLeft = !right.multiply ||
                 (left.multiply && left.multiply->getNumUses() <= right.multiply->getNumUses());
  auto [multiply, isNegated] = useLeft ? left : right;
  bool subtracts = sum.getOpcode() == Instruction::FSub;

  IRBuilder<> builder(&sum);
  auto negatedIf = [&](bool negate, Value *value) {
    return negate ? builder.CreateFNeg(value) : value;
  };
  Value *factor = negatedIf(isNegated != (subtracts && !useLeft), multiply->getOperand(0));
  Value *addend = negatedIf(subtracts && useLeft, sum.getOperand(useLeft));
  sum.replaceAllUsesWith(builder.CreateFMA(factor, multiply->getOperand(1), addend));
  replaced.push_back(&sum);
}

} // namespace

bool contractMultiplyAdds(Function &function, FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction &instruction : instructions(function))
    if (is_contained({Instruction::FAdd, Instruction::FSub}, instruction.getOpcode()) &&
        instruction.hasAllowContract())
      fuse(instruction, replaced);
  RecursivelyDeleteTriviallyDeadInstructions(replaced);
  for (Instruction &instruction : instructions(function))
    if (isa<FPMathOperator>(instruction))
      instruction.setHasAllowContract(false);
  return true;
}

} // namespace warpcc
