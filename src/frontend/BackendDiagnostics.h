#pragma once

#include <clang/Basic/Diagnostic.h>
#include <llvm/IR/LLVMContext.h>

namespace warpcc {

/// Sends LLVM's errors and warnings about `context`'s modules to Clang's engine. Left alone, LLVM
/// prints them itself and exits.
void reportBackendDiagnostics(llvm::LLVMContext &context, clang::DiagnosticsEngine &engine);

} // namespace warpcc
