#pragma once

#include "passes/FaultIsolation.h"
#include "passes/Passes.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Passes/PassBuilder.h>

namespace warpcc {

/// Runs LLVM's passes and ours on one module, by name. It keeps the analyses, and does the dumps
/// and the verification.
class PassRunner {
public:
  struct Settings {
    /// Pointers in different memory spaces do not alias.
    bool spaceAlias = true;
    bool verifyEach = false;
    std::string printAfter;
    /// Required by `runOptional`.
    FaultIsolation *isolation = nullptr;
  };

  PassRunner(llvm::TargetMachine &machine, Settings settings);
  ~PassRunner();

  /// `passes` are separated by commas, as for `opt -passes`.
  void run(llvm::Function &function, llvm::StringRef passes);
  void run(llvm::Module &module, llvm::StringRef passes);

  /// For a pass that takes arguments. Returns whether it changed anything.
  bool run(llvm::Function &function, llvm::StringRef name,
           llvm::function_ref<FunctionTransform> pass);

  /// For work that the output can do without. Returns false if it has crashed before.
  bool runOptional(llvm::StringRef name, llvm::function_ref<void()> work) const {
    return settings.isolation->runUnlessExcluded(name, work);
  }

  llvm::FunctionAnalysisManager &analyses() { return functionAnalyses; }
  void erase(llvm::Function &function);

private:
  void inspect(llvm::StringRef pass, const llvm::Function &function);

  Settings settings;
  llvm::LoopAnalysisManager loopAnalyses;
  llvm::FunctionAnalysisManager functionAnalyses;
  llvm::CGSCCAnalysisManager callGraphAnalyses;
  llvm::ModuleAnalysisManager moduleAnalyses;
  llvm::PassBuilder builder;
  llvm::StringMap<llvm::FunctionPassManager> parsed;
};

} // namespace warpcc
