#pragma once

#include "gpu/GpuOptions.h"

#include <llvm/IR/Module.h>

namespace warpcc {

/// Turns a module that has been through the GPU pipeline into PTX.
std::string emitPtx(llvm::Module &module, const GpuOptions &options);

} // namespace warpcc
