// A loop that clears the lowest set bit until none is left runs once for each bit:
//
//   for (n = 0; x; x &= x - 1) ++n;   =>   n = popcount(x)
//
// LLVM knows this, but not that the GPU has the instruction. The loop is given a plain counter here,
// and LLVM's passes then work out its results and delete it.
#include "passes/Passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc {

static bool countIterations(Loop &loop) {
  BasicBlock *body = loop.getHeader(), *before = loop.getLoopPredecessor();
  auto *branch = dyn_cast<BranchInst>(body->getTerminator());
  if (loop.getNumBlocks() != 1 || !before || !branch || !branch->isConditional())
    return false;
  CmpInst::Predicate predicate =
      branch->getSuccessor(0) == body ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ;
  for (PHINode &bits : body->phis()) {
    Value *rest = bits.getIncomingValueForBlock(body);
    if (!bits.getType()->isIntegerTy() ||
        !match(rest, m_c_And(m_Specific(&bits), m_Add(m_Specific(&bits), m_AllOnes()))) ||
        !match(branch->getCondition(), m_SpecificICmp(predicate, m_Specific(rest), m_Zero())))
      continue;
    IRBuilder<> builder(before->getTerminator());
    Value *one = ConstantInt::get(bits.getType(), 1);
    // The body runs once even with no bit set.
    Value *length = builder.CreateBinaryIntrinsic(
        Intrinsic::umax, one,
        builder.CreateUnaryIntrinsic(Intrinsic::ctpop, bits.getIncomingValueForBlock(before)));
    PHINode *counter = IRBuilder<>(&bits).CreatePHI(bits.getType(), 2);
    builder.SetInsertPoint(branch);
    Value *next = builder.CreateNUWAdd(counter, one);
    for (BasicBlock *from : bits.blocks())
      counter->addIncoming(from == body ? next : Constant::getNullValue(bits.getType()), from);
    branch->setCondition(builder.CreateICmp(predicate, next, length));
    return true;
  }
  return false;
}

bool recognizePopcount(Function &function, FunctionAnalysisManager &analyses) {
  bool changed = false;
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    changed |= countIterations(*loop);
  return changed;
}

} // namespace warpcc
