#pragma once

#include "gpu/GpuOptions.h"
#include "gpu/variants/Table.h"
#include "passes/PassRunner.h"

namespace warpcc {

/// Adds faster variants of a simplified kernel to its module, named `KERNEL$VARIANT`, and tells the
/// guard in `table` when each may be launched. Each decision is a remark of the pass "variants".
void addVariants(llvm::Function &kernel, const GpuOptions &options, PassRunner &passes,
                 VariantTable &table);

} // namespace warpcc
