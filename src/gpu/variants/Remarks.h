#pragma once

#include "gpu/variants/Table.h"

namespace warpcc {

constexpr const char *variantsPass = "variants";

/// Emits a remark for each variant, with its name in the argument `Variant`. With none, it emits the
/// reason at the line to blame, with what to change in `Advice`. `obstacle` may be null.
void explainVariants(llvm::Function &kernel, llvm::ArrayRef<BuiltVariant> variants,
                     const char *obstacle);

} // namespace warpcc
