// A GPU divides 64-bit integers in software, in about 70 instructions, and most operands would fit
// 32 bits. This tests for that and takes the short way. LLVM has the transform, but runs it only
// inside the back end.
#include "passes/Passes.h"

#include <llvm/IR/Function.h>
#include <llvm/Transforms/Utils/BypassSlowDivision.h>

using namespace llvm;

namespace warpcc {

bool bypassDivisions(Function &function, FunctionAnalysisManager &) {
  const DenseMap<unsigned, unsigned> widths = {{64, 32}};
  bool changed = false;
  for (BasicBlock *block : to_vector(make_pointer_range(function)))
    changed |= bypassSlowDivision(block, widths);
  return changed;
}

} // namespace warpcc
