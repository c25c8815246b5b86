// Accesses under separate tests, as at the edges of a stencil, each work out nearly the same address:
//
//   if (x > 0) s += p[y * w + x - 1];   if (x < w - 1) s += p[y * w + x + 1];
//
// Neither runs whenever the other does, so GVN shares nothing. Once their constants are split off the
// rest is identical, and it moves above both tests. It is arithmetic, which cannot fault.
#include "passes/Kernels.h"
#include "passes/Passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include <map>

using namespace llvm;

namespace warpcc {

static SmallSetVector<Instruction *, 32> collectAddressArithmetic(Function &function) {
  SmallSetVector<Instruction *, 32> found;
  auto visit = [&](Value *value) {
    if (auto *part = dyn_cast<Instruction>(value);
        part && is_contained<std::initializer_list<unsigned>>(
                    {Instruction::GetElementPtr, Instruction::Add, Instruction::Mul,
                     Instruction::Shl, Instruction::SExt, Instruction::ZExt},
                    part->getOpcode()))
      found.insert(part);
  };
  for (Instruction &access : instructions(function))
    if (Use *address = addressOperand(access)) {
      // The access takes a constant offset for free.
      auto *last = dyn_cast<GetElementPtrInst>(address->get());
      visit(last && last->hasAllConstantIndices() ? last->getPointerOperand() : address->get());
    }
  for (size_t next = 0; next < found.size(); ++next)
    for_each(found[next]->operand_values(), visit);
  return found;
}

bool shareAddresses(Function &function, FunctionAnalysisManager &analyses) {
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto arithmetic = collectAddressArithmetic(function);
  std::map<std::pair<unsigned, SmallVector<Value *, 2>>, Instruction *> earlier;
  bool changed = false;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &part : make_early_inc_range(*block)) {
      if (!arithmetic.contains(&part))
        continue;
      Instruction *&twin =
          earlier[{part.getOpcode(), SmallVector<Value *, 2>(part.operand_values())}];
      BasicBlock *above = twin && twin->isIdenticalToWhenDefined(&part)
                              ? dominators.findNearestCommonDominator(twin->getParent(), block)
                              : nullptr;
      if (!above || loops.getLoopFor(above) != loops.getLoopFor(block) ||
          loops.getLoopFor(above) != loops.getLoopFor(twin->getParent())) {
        twin = &part;
        continue;
      }
      if (above != twin->getParent())
        twin->moveBefore(above->getTerminator()->getIterator());
      twin->andIRFlags(&part);
      part.replaceAllUsesWith(twin);
      part.eraseFromParent();
      changed = true;
    }
  return changed;
}

} // namespace warpcc
