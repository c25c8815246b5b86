#pragma once

#include <llvm/IR/Module.h>

namespace warpcc {

/// The defined functions, each after those that it calls.
std::vector<llvm::Function *> getFunctionsInPostOrder(llvm::Module &module);

enum class Inlining {
  /// `__forceinline__`, and the compiler's own functions.
  Forced,
  /// Everything, up to a limit on growth.
  Aggressive,
};

/// Inlines the direct calls of `caller`, but for those to long math functions.
bool inlineCalls(llvm::Function &caller, Inlining policy);

/// Lets passes treat a function of libdevice as one instruction while it is still a call.
void describeMathFunction(llvm::Function &function);

/// Inlines the calls that `inlineCalls` left for last.
bool inlineMathCalls(llvm::Function &caller);

/// The instructions that `instruction` will become, counting a math call's body.
unsigned estimateInlinedSize(const llvm::Instruction &instruction);

} // namespace warpcc
