#include "gpu/ConstantLoops.h"

using namespace llvm;

namespace warpcc {

void unrollConstantLoops(Function &function, const GpuOptions &options, PassRunner &passes) {
  constexpr int maxLoopNestDepth = 12;
  auto unroll = [&](Function &, FunctionAnalysisManager &analyses) {
    return unrollCompletely(function, analyses, unrollingFor(options));
  };
  for (int round = 0;
       round < maxLoopNestDepth && !passes.analyses().getResult<LoopAnalysis>(function).empty();
       ++round) {
    passes.run(function,
               "loop(loop-rotate),count-bits,loop-mssa(licm),loop(indvars),loop(loop-deletion)");
    if (!passes.run(function, "unroll-completely", unroll))
      break;
    passes.run(function, "simplifycfg,sroa,early-cse");
    if (options.enabled(Optimization::StraightLine))
      passes.run(function, "rebase-addresses");
    passes.run(function, "instcombine,simplifycfg");
  }
}

} // namespace warpcc
