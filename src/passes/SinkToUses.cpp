// Moves arithmetic into the branch that needs it, but only where that frees registers.
//
// LLVM sinks whatever it can. Sinking `x = a * b + c` keeps three values alive in place of one, and
// over an unrolled FFT that takes a kernel from 76 registers to 255. So InstCombine's sinking and
// the back end's are off, and this moves an instruction only if the operands that it would keep
// alive are no wider than its result, or if it is as costly as a division.
#include "passes/Inliner.h"
#include "passes/Kernels.h"
#include "passes/Passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {

static BasicBlock *blockOf(const Use &use) {
  auto *phi = dyn_cast<PHINode>(use.getUser());
  return phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
}

static bool freesRegisters(Instruction &instruction, BasicBlock &target,
                           DominatorTree &dominators) {
  auto registers = [&](Value *value) {
    return divideCeil(instruction.getDataLayout().getTypeSizeInBits(value->getType()), 32);
  };
  uint64_t keptAlive = 0;
  for (Value *operand : SmallPtrSet<Value *, 4>(from_range, instruction.operand_values())) {
    // Constants, parameters and special registers cost nothing to keep.
    if (!isa<Instruction>(operand->stripPointerCasts()) || launchRegisterOf(operand))
      continue;
    if (none_of(operand->uses(),
                [&](Use &use) { return dominators.dominates(&target, blockOf(use)); }))
      keptAlive += registers(operand);
  }
  return keptAlive <= registers(&instruction);
}

/// One instruction widens, scales and adds an index, but only if the three are in one block. The
/// index then waits in one register, not two.
static bool widenAtUses(Function &function) {
  bool changed = false;
  for (Instruction &address : instructions(function))
    for (Use &index : address.operands())
      if (auto *widening = dyn_cast<CastInst>(index);
          isa<GetElementPtrInst>(address) && isa<SExtInst, ZExtInst>(index) &&
          widening->getParent() != address.getParent()) {
        index.set(IRBuilder<>(&address).Insert(widening->clone()));
        changed = true;
      }
  return changed;
}

bool sinkToUses(Function &function, FunctionAnalysisManager &analyses) {
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  auto &postDominators = analyses.getResult<PostDominatorTreeAnalysis>(function);
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  bool changed = widenAtUses(function);
  for (BasicBlock *block : post_order(&function))
    for (Instruction &instruction : make_early_inc_range(reverse(*block))) {
      if (instruction.use_empty() || instruction.mayReadOrWriteMemory() ||
          !isSafeToSpeculativelyExecute(&instruction) || isa<PHINode, AllocaInst>(instruction))
        continue;
      BasicBlock *target = nullptr;
      for (Use &use : instruction.uses())
        target =
            target ? dominators.findNearestCommonDominator(target, blockOf(use)) : blockOf(use);
      while (target != block && loops.getLoopFor(target) != loops.getLoopFor(block))
        target = dominators[target]->getIDom()->getBlock();
      if (postDominators.dominates(target, block) ||
          (estimateInlinedSize(instruction) <= 1 &&
           !freesRegisters(instruction, *target, dominators)))
        continue;
      instruction.moveBefore(target->getFirstInsertionPt());
      changed = true;
    }
  return changed;
}

} // namespace warpcc
