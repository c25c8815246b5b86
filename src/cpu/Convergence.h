#pragma once

#include "cpu/Lowering.h"

namespace warpcc::cpu {

/// Reverse post-order, but with the blocks of each loop side by side.
std::vector<llvm::BasicBlock *> programOrder(llvm::Function &function);

/// For the reference engine: marks where the lanes of a warp wait for each other, and where a
/// thread that may be waiting for another gives way.
void addConvergencePoints(Lowering &lowering);

} // namespace warpcc::cpu
