#pragma once

#include "gpu/GpuOptions.h"

#include <llvm/Target/TargetMachine.h>

namespace warpcc {

/// LLVM's NVPTX back end, set up for these options.
std::unique_ptr<llvm::TargetMachine> createGpuMachine(const GpuOptions &options);

} // namespace warpcc
