// A switch whose cases each do a step or two splits the warp, and ends the block within which ptxas
// can overlap loads. Computing every case and selecting is cheaper. SimplifyCFG does this for
// branches, but it also turns chains of them into switches, which it then leaves alone.
#include "passes/Inliner.h"
#include "passes/Passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc {

/// Where all paths from `choice` meet, if each gets there through at most one cheap block.
static BasicBlock *cheapJoin(SwitchInst &choice, SmallSetVector<BasicBlock *, 8> &arms) {
  constexpr unsigned maxInstructionCount = 24;
  BasicBlock *join = nullptr;
  unsigned size = 0;
  for (BasicBlock *next : successors(&choice)) {
    if (next->getUniquePredecessor() == choice.getParent() && next->getSingleSuccessor()) {
      arms.insert(next);
      next = next->getSingleSuccessor();
    }
    if (join && join != next)
      return nullptr;
    join = next;
  }
  for (BasicBlock *arm : arms)
    for (Instruction &instruction : drop_end(*arm)) {
      if (instruction.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&instruction))
        return nullptr;
      size += estimateInlinedSize(instruction);
    }
  size += choice.getNumCases() * (1 + range_size(join->phis()));
  return size <= maxInstructionCount && join != choice.getParent() ? join : nullptr;
}

static bool flatten(SwitchInst &choice) {
  SmallSetVector<BasicBlock *, 8> arms;
  BasicBlock *top = choice.getParent(), *join = cheapJoin(choice, arms);
  if (!join)
    return false;
  for (BasicBlock *arm : arms)
    for (Instruction &instruction : make_early_inc_range(drop_end(*arm))) {
      instruction.dropUBImplyingAttrsAndMetadata();
      instruction.moveBefore(choice.getIterator());
    }
  IRBuilder<> builder(&choice);
  for (PHINode &phi : join->phis()) {
    auto valueThrough = [&](BasicBlock *next) {
      return phi.getIncomingValueForBlock(next == join ? top : next);
    };
    Value *result = valueThrough(choice.getDefaultDest());
    for (auto arm : choice.cases())
      if (Value *value = valueThrough(arm.getCaseSuccessor());
          value != valueThrough(choice.getDefaultDest()))
        result = builder.CreateSelect(
            builder.CreateICmpEQ(choice.getCondition(), arm.getCaseValue()), value, result);
    phi.removeIncomingValueIf([&](unsigned i) { return phi.getIncomingBlock(i) == top; }, false);
    phi.addIncoming(result, top);
  }
  ReplaceInstWithInst(&choice, BranchInst::Create(join));
  DeleteDeadBlocks(arms.getArrayRef(), nullptr, /*KeepOneInputPHIs=*/true);
  return true;
}

bool flattenSwitches(Function &function, FunctionAnalysisManager &) {
  SmallVector<SwitchInst *> choices;
  for (BasicBlock &block : function)
    if (auto *choice = dyn_cast<SwitchInst>(block.getTerminator()); choice && choice->getNumCases())
      choices.push_back(choice);
  return count_if(choices, [](SwitchInst *choice) { return flatten(*choice); }) > 0;
}

} // namespace warpcc
