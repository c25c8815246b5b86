#pragma once

#include "gpu/GpuOptions.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace warpcc {

/// Defines everything that CUDA's headers leave to the compiler, and drops code that no kernel can
/// reach. What remains is plain IR, intrinsics, inline PTX and calls that the driver supplies, such
/// as `vprintf`.
llvm::Error resolveBuiltins(llvm::Module &module, const GpuOptions &options);

/// Reports each call to a function that nobody supplies to the module's diagnostic handler.
void reportUndefinedFunctions(llvm::Module &module);

} // namespace warpcc
