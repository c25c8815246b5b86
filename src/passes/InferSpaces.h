#pragma once

#include <llvm/IR/Module.h>

namespace warpcc {

/// Moves the variables that have no memory space into global memory. `infer-spaces` depends on it.
void placeVariables(llvm::Module &module);

} // namespace warpcc
