// LLVM's fast-math flags would also let it reorder sums, which nvcc never does. So float divisions
// are given the approximate instructions by name, and nothing else changes.
#include "passes/ApproximateDivisions.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc {

static Value *approximate(Instruction &division, const NumericMode &mode) {
  IRBuilder<> builder(&division);
  builder.setFastMathFlags(division.getFastMathFlags());
  Value *dividend = division.getOperand(0), *divisor = division.getOperand(1), *square;
  bool flush = mode.flushDenormals;
  if (mode.fastIntrinsics && isa<ConstantFP>(divisor)) {
    Value *reciprocal = builder.CreateFDiv(ConstantFP::get(divisor->getType(), 1), divisor);
    if (cast<Constant>(reciprocal)->isNormalFP())
      return builder.CreateFMul(dividend, reciprocal);
  }
  if (match(dividend, m_FPOne())) {
    if (match(divisor,
              m_CombineOr(m_Intrinsic<Intrinsic::nvvm_sqrt_approx_f>(m_Value(square)),
                          m_Intrinsic<Intrinsic::nvvm_sqrt_approx_ftz_f>(m_Value(square)))))
      return builder.CreateIntrinsic(
          flush ? Intrinsic::nvvm_rsqrt_approx_ftz_f : Intrinsic::nvvm_rsqrt_approx_f, {square});
    if (flush)
      return builder.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f, {divisor});
  }
  Intrinsic::ID instruction =
      mode.fastIntrinsics
          ? (flush ? Intrinsic::nvvm_div_approx_ftz_f : Intrinsic::nvvm_div_approx_f)
          : (flush ? Intrinsic::nvvm_div_full_ftz : Intrinsic::nvvm_div_full);
  return builder.CreateIntrinsic(instruction, {dividend, divisor});
}

bool approximateDivisions(Function &function, const NumericMode &mode) {
  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (instruction.getOpcode() == Instruction::FDiv && instruction.getType()->isFloatTy()) {
      instruction.replaceAllUsesWith(approximate(instruction, mode));
      instruction.eraseFromParent();
      changed = true;
    }
  return changed;
}

} // namespace warpcc
