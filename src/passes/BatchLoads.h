#pragma once

#include <llvm/IR/PassManager.h>

namespace warpcc {

struct Batching {
  /// The most iterations in a batch, and the most registers that their loads may fill.
  unsigned iterations, registers;
};

/// Unrolls the loops that read global memory and have branches, or a length that is costly to work out.
bool batchLoads(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, Batching most);

} // namespace warpcc
