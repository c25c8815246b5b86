// The size of a variant's launch, and the conditions on it under which variants pay.
#pragma once

#include "gpu/variants/Transforms.h"

namespace warpcc {

LaunchExpr perMultiprocessor(const VariantBuilder &variantBuilder, int64_t count);
LaunchExpr getBlockCount(const VariantBuilder &variantBuilder);
LaunchExpr getThreadsPerBlock(const VariantBuilder &variantBuilder);
LaunchExpr getThreadCount(const VariantBuilder &variantBuilder);

/// The grid's size is what refuses most variants, so the guard tests it before all else.
void requireFirst(VariantBuilder &variantBuilder, LaunchExpr low, LaunchExpr high,
                  llvm::StringRef failure);
void requireLargeGrid(VariantBuilder &variantBuilder, unsigned threadsPerMultiprocessor);

/// The warps at the end of each row are partly idle.
void requireLongRows(VariantBuilder &variantBuilder, const ThreadMapping &mapping);

} // namespace warpcc
