// Rotating `for (int i = ...; i < size; ...)` with a 64-bit `size` leaves two counters, of which one
// is the other, widened:
//
//   wide = phi(sext(a), sext(b)); i = phi(a, b)   =>   i = phi(a, b); wide = sext(i)
//
// With one counter the loop's range can be worked out.
#include "passes/Passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc {

static bool isWidened(PHINode &wide, PHINode &narrow, bool isSigned) {
  return all_of(wide.blocks(), [&](BasicBlock *from) {
    Value *value = wide.getIncomingValueForBlock(from);
    auto source = m_Specific(narrow.getIncomingValueForBlock(from));
    return isSigned ? match(value, m_SExtLike(source)) : match(value, m_ZExt(source));
  });
}

bool mergeCounters(Function &function, FunctionAnalysisManager &analyses) {
  bool changed = false;
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    BasicBlock *header = loop->getHeader();
    for (PHINode &wide : make_early_inc_range(header->phis()))
      for (PHINode &narrow : header->phis())
        if (bool isSigned = isWidened(wide, narrow, true);
            isSigned || isWidened(wide, narrow, false)) {
          IRBuilder<> builder(header, header->getFirstInsertionPt());
          wide.replaceAllUsesWith(builder.CreateIntCast(&narrow, wide.getType(), isSigned));
          wide.eraseFromParent();
          changed = true;
          break;
        }
  }
  return changed;
}

} // namespace warpcc
