#pragma once

#include "gpu/GpuOptions.h"
#include "gpu/variants/Table.h"
#include "passes/FaultIsolation.h"

#include <llvm/IR/Module.h>

namespace warpcc {

/// Optimises a device module whose builtins are resolved. Returns the variants that it added.
VariantTable runGpuPipeline(llvm::Module &module, const GpuOptions &options,
                            FaultIsolation &isolation);

} // namespace warpcc
