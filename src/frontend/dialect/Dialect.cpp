#include "frontend/dialect/Dialect.h"

#include "frontend/dialect/Steps.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

namespace warpcc::dialect {

void prepareParse(clang::CompilerInstance &compiler) {
  filterDiagnostics(compiler);
  handlePragmas(compiler.getPreprocessor());
  repairTokens(compiler.getPreprocessor());
}

bool isHostCodeForGcc(clang::CompilerInstance &compiler) {
  return !compiler.getLangOpts().CUDAIsDevice &&
         compiler.getPreprocessor().isMacroDefined("__WARPCC_GNUC__");
}

void completeModule(clang::CompilerInstance &compiler, clang::CodeGenerator &generator) {
  if (!generator.GetModule() || compiler.getDiagnostics().hasErrorOccurred())
    return;
  GeneratedModule generated{compiler, compiler.getSema(), generator, *generator.GetModule()};
  if (compiler.getLangOpts().CUDAIsDevice) {
    shapeDynamicSharedMemory(generated);
    moveConstantsToGlobalMemory(generated);
    markManagedVariables(generated);
    passKernelArgumentsByValue(generated);
  } else {
    registerModuleFirst(generated);
    initializeConstantShadows(generated);
    redirectManagedVariables(generated);
  }
  defineWrongSideFunctions(generated);
  removeUnsafeAssumptions(generated);
  mangleAsGcc(generated);
}

} // namespace warpcc::dialect
