#pragma once

#include <llvm/IR/Module.h>

namespace warpcc::cpu {

/// An array of check::KernelFacts, for a module that has no checks yet.
llvm::GlobalVariable *listKernelFacts(llvm::Module &module);

/// Does the pointer surely lead to shared or local memory?
bool staysInCluster(const llvm::Value *pointer);

} // namespace warpcc::cpu
