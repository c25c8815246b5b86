#pragma once

#include "cpu/Lowering.h"
#include "cpu/check/SiteTable.h"

#include <llvm/IR/CycleInfo.h>

namespace warpcc::cpu {

/// Makes each loop that may wait on memory tell the checker whether its turns do anything.
void watchSpins(Lowering &lowering, llvm::Function &function, const llvm::CycleInfo &loops,
                SiteTable &sites);

/// A flag that is false whenever the loop has just been entered.
llvm::AllocaInst *addLoopFlag(Lowering &lowering, const llvm::Cycle &loop);

} // namespace warpcc::cpu
