#include "passes/PassRunner.h"

#include "passes/PassRegistry.h"

#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace warpcc {

PassRunner::PassRunner(TargetMachine &machine, Settings wanted)
    : settings(std::move(wanted)), builder(&machine) {
  functionAnalyses.registerPass([&] {
    AAManager aliasing;
    if (settings.spaceAlias)
      machine.registerEarlyDefaultAliasAnalyses(aliasing);
    aliasing.registerFunctionAnalysis<ScopedNoAliasAA>();
    aliasing.registerFunctionAnalysis<BasicAA>();
    return aliasing;
  });
  registerPasses(builder);
  builder.registerModuleAnalyses(moduleAnalyses);
  builder.registerCGSCCAnalyses(callGraphAnalyses);
  builder.registerFunctionAnalyses(functionAnalyses);
  builder.registerLoopAnalyses(loopAnalyses);
  builder.crossRegisterProxies(loopAnalyses, functionAnalyses, callGraphAnalyses, moduleAnalyses);
}

PassRunner::~PassRunner() = default;

void PassRunner::run(Function &function, StringRef passes) {
  for (StringRef name : split(passes, ',')) {
    auto [entry, isNew] = parsed.try_emplace(name);
    if (isNew) // By name, InstCombine would also check itself, as LLVM's own tests want.
      cantFail(builder.parsePassPipeline(
          entry->second, name == "instcombine" ? "instcombine<no-verify-fixpoint>" : name));
    entry->second.run(function, functionAnalyses);
    inspect(name, function);
  }
}

void PassRunner::run(Module &module, StringRef passes) {
  ModulePassManager manager;
  cantFail(builder.parsePassPipeline(manager, passes));
  manager.run(module, moduleAnalyses);
  // Functions are about to change without the module's analyses hearing of it.
  moduleAnalyses.clear();
  for (Function &function : module)
    if (!function.isDeclaration())
      inspect(passes, function);
}

bool PassRunner::run(Function &function, StringRef name, function_ref<FunctionTransform> pass) {
  bool changed = pass(function, functionAnalyses);
  if (changed)
    functionAnalyses.invalidate(function, PreservedAnalyses::none());
  inspect(name, function);
  return changed;
}

void PassRunner::erase(Function &function) {
  functionAnalyses.clear(function, function.getName());
  function.eraseFromParent();
}

void PassRunner::inspect(StringRef pass, const Function &function) {
  if (!settings.printAfter.empty() && pass.contains(settings.printAfter))
    errs() << "; after " << pass << "\n" << function << "\n";
  if (settings.verifyEach && verifyFunction(function, &errs()))
    reportFatalInternalError("invalid IR in " + function.getName() + " after " + pass);
}

} // namespace warpcc
