// A load or store takes a constant offset for free, while each new 64-bit address costs several
// instructions and two registers:
//
//   a[(i - 1) * 4096 + j], a[i * 4096 + j + 1]   =>   p = &a[(i - 1) * 4096 + j]; p[0], p[4097]
//
// An access whose address differs by a constant from that of one that has already run takes that
// address as its base. The earlier access ran, so its arithmetic did not overflow, and the
// difference is exact. LLVM's SeparateConstOffsetFromGEP finds constants only under additions.
#include "passes/Kernels.h"
#include "passes/Passes.h"
#include "passes/Polynomial.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace warpcc {

bool rebaseAddresses(Function &function, FunctionAnalysisManager &analyses) {
  struct Anchor {
    Instruction *access;
    int64_t constant;
  };
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  const DataLayout &layout = function.getDataLayout();
  Polynomials polynomials(layout);
  std::map<std::pair<Value *, Polynomial>, SmallVector<Anchor, 1>> anchors;
  SmallVector<WeakTrackingVH> replaced;

  for (DomTreeNode *node : depth_first(&dominators))
    for (Instruction &access : *node->getBlock()) {
      Use *pointer = addressOperand(access);
      if (!pointer)
        continue;
      auto [base, offset] = polynomials.decomposeAddress(*pointer);
      if (offset.asConstant())
        continue;
      int64_t constant = offset.constantTerm();
      auto &candidates = anchors[{base, offset - Polynomial(constant)}];
      while (!candidates.empty() &&
             !dominators.dominates(candidates.back().access->getParent(), access.getParent()))
        candidates.pop_back();
      // The offset field of an instruction has 24 bits.
      if (candidates.empty() || !isInt<24>(constant - candidates.back().constant)) {
        candidates.push_back({&access, constant});
        continue;
      }
      Value *anchor = *addressOperand(*candidates.back().access);
      int64_t distance = constant - candidates.back().constant;
      replaced.push_back(pointer->get());
      IRBuilder<> builder(&access);
      pointer->set(distance == 0
                       ? anchor
                       : builder.CreateInBoundsPtrAdd(
                             anchor, ConstantInt::getSigned(layout.getIndexType(anchor->getType()),
                                                            distance)));
    }
  bool changed = !replaced.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
  return changed;
}

} // namespace warpcc
