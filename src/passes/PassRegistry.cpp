#include "passes/PassRegistry.h"

#include "passes/Passes.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

namespace warpcc {

namespace {

struct TransformPass : PassInfoMixin<TransformPass> {
  FunctionTransform *transform;

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) const {
    return transform(function, analyses) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

} // namespace

static FunctionTransform *findPass(StringRef name) {
  return StringSwitch<FunctionTransform *>(name)
      .Case("align-objects", alignObjects)
      .Case("assume-global", assumeGlobalPointers)
      .Case("bypass-divisions", bypassDivisions)
      .Case("contract", contractMultiplyAdds)
      .Case("count-bits", recognizePopcount)
      .Case("expand-copies", expandCopies)
      .Case("finalize-spaces", finalizeSpaces)
      .Case("flatten-switches", flattenSwitches)
      .Case("fold-math", foldMath)
      .Case("infer-spaces", inferSpaces)
      .Case("load-parameters", loadParametersFirst)
      .Case("lower-restrict", lowerRestrict)
      .Case("merge-counters", mergeCounters)
      .Case("merge-loop-exits", mergeLoopExits)
      .Case("rebase-addresses", rebaseAddresses)
      .Case("refine-inline-ptx", refineInlinePtx)
      .Case("share-addresses", shareAddresses)
      .Case("share-constant-arrays", shareConstantArrays)
      .Case("sink-to-uses", sinkToUses)
      .Case("weaken-restrict", weakenRestrict)
      .Default(nullptr);
}

void registerPasses(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager &manager, ArrayRef<PassBuilder::PipelineElement>) {
        FunctionTransform *transform = findPass(name);
        if (transform)
          manager.addPass(TransformPass{.transform = transform});
        return transform != nullptr;
      });
}

} // namespace warpcc
