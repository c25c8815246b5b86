// warpcc-opt FILE STEP... runs steps on each function of an IR file for sm_90, and prints the result.
//
// A step is a pass, as `PassRunner` names it, or a variant transform with the prefix `variant:`. Those
// apply to a copy of each kernel, which is printed with the guard's conditions.
#include "gpu/Machine.h"
#include "gpu/variants/Transforms.h"
#include "passes/ApproximateDivisions.h"
#include "passes/BatchLoads.h"
#include "passes/Inliner.h"
#include "passes/Unroller.h"
#include "support/Llvm.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;
using namespace warpcc;

/// The passes that take arguments, with those of the GPU pipeline.
static const StringMap<FunctionTransform *> passesWithArguments = {
    {"approximate-divisions",
     [](Function &function, FunctionAnalysisManager &) {
       return approximateDivisions(function, {.preciseDivide = false});
     }},
    {"batch-loads",
     [](Function &function, FunctionAnalysisManager &analyses) {
       return batchLoads(function, analyses, {.iterations = 4, .registers = 12});
     }},
    {"inline",
     [](Function &function, FunctionAnalysisManager &) {
       return inlineCalls(function, Inlining::Aggressive);
     }},
    {"inline-math",
     [](Function &function, FunctionAnalysisManager &) { return inlineMathCalls(function); }},
    {"unroll-completely",
     [](Function &function, FunctionAnalysisManager &analyses) {
       return unrollCompletely(function, analyses, Unrolling::Aggressive);
     }},
    {"unroll-partly", [](Function &function, FunctionAnalysisManager &analyses) {
       return unrollPartly(function, analyses, Unrolling::Aggressive);
     }}};

static const StringMap<bool (*)(VariantBuilder &)> variantTransforms = {
    {"align-pointers", alignPointers},
    {"coordinates",
     [](VariantBuilder &variantBuilder) { return !rewriteOverIterationSpace(variantBuilder); }},
    {"drop-grid-stride", dropGridStrideLoops},
    {"fix-arguments",
     [](VariantBuilder &variantBuilder) { return specializeArguments(variantBuilder, {}); }},
    {"gather-atomics",
     [](VariantBuilder &variantBuilder) { return privatizeAtomics(variantBuilder, /*axis=*/0); }},
    {"multiply-for-divide", strengthReduceDivisions},
    {"narrow-offsets",
     [](VariantBuilder &variantBuilder) { return narrowOffsets(variantBuilder, Offsets::All); }},
    {"prefetch-ahead",
     [](VariantBuilder &variantBuilder) {
       return insertPrefetches(variantBuilder, variantBuilder.exprPool.constant(100));
     }},
    {"remap",
     [](VariantBuilder &variantBuilder) {
       return remap(variantBuilder, {{0, 1, 2}, /*tile=*/{2, 1}, /*block=*/{128, 1}});
     }},
    {"separate-pointers", assumeNoAlias},
    {"split-loop",
     [](VariantBuilder &variantBuilder) { return parallelizeLoop(variantBuilder, /*axis=*/1); }},
    {"unroll-deeply", [](VariantBuilder &variantBuilder) {
       return unrollAndHoistLoads(variantBuilder, {.registers = 4});
     }}};

static void runSteps(Function &function, ArrayRef<const char *> steps, PassRunner &passes) {
  LaunchExprPool exprPool;
  std::optional<VariantBuilder> variant;
  outs() << "; function " << function.getName() << '\n';
  for (StringRef step : steps) {
    if (step.consume_front("variant:")) {
      if (!variantTransforms.contains(step))
        reportFatalUsageError("there is no variant transform '" + step + "'");
      if (!variant)
        variant.emplace(function, exprPool, passes);
      bool fired = variantTransforms.lookup(step)(*variant) && !variant->isImpossible();
      outs() << "; " << step << (fired ? " fired\n" : " declined\n");
    } else if (FunctionTransform *pass = passesWithArguments.lookup(step)) {
      passes.run(function, step, pass);
    } else {
      passes.run(function, step);
    }
  }
  for (const GuardCondition &guardCondition :
       variant ? variant->guardConditions : std::vector<GuardCondition>())
    outs() << "; unless " << guardCondition.failure << '\n';
  outs() << (variant ? *variant->function : function) << '\n';
}

int main(int argc, const char **argv) {
  if (argc < 3)
    reportFatalUsageError("usage: warpcc-opt FILE STEP...");
  initializeLlvm();
  std::unique_ptr machine = createGpuMachine({.architecture = {90}, .ptxVersion = 90});
  LLVMContext context;
  SMDiagnostic diagnostic;
  std::unique_ptr module = parseIRFile(argv[1], diagnostic, context);
  if (!module) {
    diagnostic.print(argv[0], errs());
    return 1;
  }
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());
  FaultIsolation isolation;
  PassRunner passes(*machine, {.verifyEach = true, .isolation = &isolation});
  for (Function *function : to_vector(make_pointer_range(*module)))
    if (!function->isDeclaration())
      runSteps(*function, ArrayRef(argv + 2, argv + argc), passes);
}
