// The GPU pipeline, from top to bottom. A name with no file in src/passes is LLVM's.
//
// Some of LLVM's usual passes are absent on purpose. Reassociate drops the `nsw` flags that address
// arithmetic depends on. Jump threading and unswitching copy code, and the threads of a warp that
// take different copies then run one after another. The vectorisers have no vectors to work with.
#include "gpu/Pipeline.h"

#include "gpu/ConstantLoops.h"
#include "gpu/Machine.h"
#include "gpu/variants/RangeChecks.h"
#include "gpu/variants/Variants.h"
#include "passes/ApproximateDivisions.h"
#include "passes/BatchLoads.h"
#include "passes/InferSpaces.h"
#include "passes/Inliner.h"
#include "passes/Kernels.h"
#include "passes/PassRunner.h"

using namespace llvm;

namespace warpcc {
namespace {

class Pipeline {
public:
  Pipeline(Module &module, const GpuOptions &options, FaultIsolation &isolation)
      : module(module), options(options), machine(createGpuMachine(options)),
        passes(*machine,
               {options.enabled(SpaceAlias), options.verifyEach, options.printAfter, &isolation}) {
    // Addresses in shared and constant memory become 32 bits wide.
    module.setDataLayout(machine->createDataLayout());
  }

  VariantTable optimize() {
    for (Function *function : getFunctionsInPostOrder(module))
      flatten(*function);
    passes.run(module, "globalopt,globaldce");
    if (options.enabled(MemorySpaces))
      placeVariables(module);
    for (Function *function : getFunctionsInPostOrder(module))
      if (function->hasFnAttribute(mathAttribute))
        passes.run(*function, "instcombine,simplifycfg,contract");
      else
        simplify(*function);
    VariantTable variants;
    const SmallPtrSet<Function *, 32> sourceFunctions(from_range, make_pointer_range(module));
    for (Function *function : getFunctionsInPostOrder(module))
      if (options.variants && isKernel(*function))
        addVariants(*function, options, passes, variants);
    for (Function *function : getFunctionsInPostOrder(module))
      if (!sourceFunctions.contains(function))
        passes.runOptional(function->getName(), [&] { finish(*function); });
      else if (!function->hasFnAttribute(mathAttribute))
        finish(*function);
    passes.run(module, "globaldce,constmerge");
    return variants;
  }

  /// Under -G, each variable stays in memory and each of the user's functions stays a function.
  void keepDebuggable() {
    for (Function *function : getFunctionsInPostOrder(module)) {
      inlineCalls(*function, Inlining::Forced);
      if (!options.numeric.preciseDivide)
        approximateDivisions(*function, options.numeric);
      passes.run(*function, "weaken-restrict,contract,align-objects");
    }
    passes.run(module, "globaldce");
  }

private:
  using enum Optimization;

  /// Leaves a function small and free of calls, ready to be inlined in its turn.
  void flatten(Function &function) {
    run(function, "inline", [&] {
      return inlineCalls(function,
                         options.enabled(InlineUnroll) ? Inlining::Aggressive : Inlining::Forced);
    });
    passes.run(function,
               "refine-inline-ptx,weaken-restrict,lower-expect,sroa,early-cse,simplifycfg");
    if (function.hasFnAttribute(mathAttribute))
      describeMathFunction(function);
  }

  /// Reaches the plainest form: the one that variants start from.
  void simplify(Function &function) {
    passes.run(function, "load-parameters,sroa,nvvm-intr-range,align-objects,"
                         "alignment-from-assumptions");
    runIf(MemorySpaces, function, "assume-global,infer-spaces");
    // InstCombine is about to drop some of the flags that this needs.
    runIf(StraightLine, function, "rebase-addresses");
    passes.run(function, "instcombine,simplifycfg");
    // A call through a pointer may have become direct, or a recursive one have constant arguments.
    constexpr int maxRecursionDepth = 32;
    auto inlineMore = [&] { return inlineCalls(function, Inlining::Aggressive); };
    for (int depth = 0; depth < maxRecursionDepth && options.enabled(InlineUnroll) &&
                        run(function, "inline", inlineMore);
         ++depth)
      passes.run(function, "sroa,early-cse,instcombine,simplifycfg");
    passes.run(function, "memcpyopt,sroa,expand-copies");
    unrollConstantLoops(function, options, passes);
    splitIndexedObjects(function);
    // More pointers have been traced to their variables by now.
    passes.run(function, "align-objects,share-constant-arrays");
    runIf(MemorySpaces, function, "assume-global,infer-spaces");
    passes.run(function, "lower-restrict,fold-math,sccp,correlated-propagation,gvn<no-pre>,"
                         "loop-mssa(licm),dse,instcombine,adce,simplifycfg<hoist-common-insts>");
    passes.run(function, "merge-counters,flatten-switches,simplifycfg");
    if (!options.numeric.preciseDivide)
      run(function, "approximate-divisions",
          [&] { return approximateDivisions(function, options.numeric); });
    passes.run(function, "contract");
  }

  /// Shapes the code for ptxas.
  void finish(Function &function) {
    // Threads that jump through a table run each case apart, even where cases fall through.
    function.addFnAttr("no-jump-tables", "true");
    auto batch = [&] {
      return batchLoads(function, passes.analyses(), {.iterations = 4, .registers = 12});
    };
    if (options.enabled(InlineUnroll) && run(function, "batch-loads", batch))
      passes.run(function, "simplifycfg,early-cse");
    run(function, "unroll-partly",
        [&] { return unrollPartly(function, passes.analyses(), unrollingFor(options)); });
    runIf(StraightLine, function, "rebase-addresses");
    if (run(function, "inline-math", [&] { return inlineMathCalls(function); }))
      passes.run(function, "sccp,loop-mssa(licm)");
    passes.run(function, "early-cse<memssa>,instcombine,simplifycfg,align-objects");
    runIf(Speculation, function, "speculative-execution");
    // Each of these leaves common subexpressions for the next to find. They hide alignment, though.
    runIf(
        StraightLine, function,
        "infer-alignment,rebase-addresses,separate-const-offset-from-gep,slsr,gvn,nary-reassociate,"
        "share-addresses");
    passes.run(function, "early-cse,infer-alignment,load-store-vectorizer");
    runIf(DivideBypass, function, "bypass-divisions");
    passes.run(function, "dce,sink-to-uses,dce");
    // No pass may simplify the results of these two.
    runIf(MemorySpaces, function, "finalize-spaces");
    constexpr unsigned firstPtxWithBalancedBarriers = 92;
    if (options.ptxVersion < firstPtxWithBalancedBarriers)
      passes.run(function, "merge-loop-exits");
    if (options.checkAccessRanges)
      run(function, "check-ranges", [&] { return insertRangeChecks(function); });
  }

  /// An iterator that indexes its own array by its own counters stays in memory until the counters
  /// are known, and they are known only by forwarding stores. Each round settles more of them.
  void splitIndexedObjects(Function &function) {
    constexpr int maxRoundCount = 12;
    for (int round = 0; round < maxRoundCount && any_of(function.front(), IsaPred<AllocaInst>);
         ++round) {
      unsigned before = function.getInstructionCount();
      passes.run(function, "gvn<no-pre>,instcombine,simplifycfg,sroa");
      if (function.getInstructionCount() == before)
        break;
    }
  }

  void runIf(Optimization optimization, Function &function, StringRef names) {
    if (options.enabled(optimization))
      passes.run(function, names);
  }

  bool run(Function &function, StringRef name, function_ref<bool()> pass) {
    return passes.run(function, name,
                      [&](Function &, FunctionAnalysisManager &) { return pass(); });
  }

  Module &module;
  const GpuOptions &options;
  std::unique_ptr<TargetMachine> machine;
  PassRunner passes;
};

} // namespace

VariantTable runGpuPipeline(Module &module, const GpuOptions &options, FaultIsolation &isolation) {
  Pipeline pipeline(module, options, isolation);
  if (options.optimize)
    return pipeline.optimize();
  pipeline.keepDebuggable();
  return {};
}

} // namespace warpcc
