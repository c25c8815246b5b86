// Under --emulate, a variant checks each access against the range that its guard computed.
#pragma once

#include "gpu/variants/LaunchExpr.h"

#include <llvm/IR/Function.h>

namespace warpcc {

/// The addresses that a kernel can reach through one pointer among its parameters.
struct AccessRange {
  LaunchExpr pointer, bytes;
};

/// Marks the last parameters of `variant` as the lowest and highest address of each of `ranges`.
void markRangeParameters(llvm::Function &variant, llvm::ArrayRef<AccessRange> ranges);

/// Makes each access through a pointer that has range parameters fail outside that range. This
/// follows all optimization, so the checked code is the code that a GPU runs.
bool insertRangeChecks(llvm::Function &variant);

} // namespace warpcc
