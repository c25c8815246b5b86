#pragma once

#include "gpu/GpuOptions.h"
#include "passes/PassRunner.h"
#include "passes/Unroller.h"

namespace warpcc {

inline Unrolling unrollingFor(const GpuOptions &options) {
  return options.enabled(Optimization::InlineUnroll) ? Unrolling::Aggressive
                                                     : Unrolling::PragmasOnly;
}

/// Unrolls completely the loops of constant length that deserve it, simplifying after each level.
void unrollConstantLoops(llvm::Function &function, const GpuOptions &options, PassRunner &passes);

} // namespace warpcc
