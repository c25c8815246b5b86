#pragma once

#include "passes/NumericMode.h"

#include <llvm/IR/Function.h>

namespace warpcc {

/// Does what `-prec-div=false` asks for.
bool approximateDivisions(llvm::Function &function, const NumericMode &mode);

} // namespace warpcc
