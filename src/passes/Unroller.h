#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/PassManager.h>

namespace warpcc {

enum class Unrolling { PragmasOnly, Aggressive };

/// Unrolls completely those loops of constant length that deserve it, one level of each nest. Run
/// it again after simplifying, until nothing changes.
bool unrollCompletely(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                      Unrolling policy);

/// Unrolls the innermost loops that remain by a few iterations.
bool unrollPartly(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                  Unrolling policy);

/// Repeats the body `count` times, with a second loop for the rest if the length may not divide.
/// `loop` may be gone afterwards.
bool unrollLoop(llvm::Loop &loop, unsigned count, llvm::FunctionAnalysisManager &analyses,
                llvm::Loop **remainder = nullptr);

/// Gives `loop` a preheader, and phis for what leaves it. The analyses stay valid.
bool prepareToUnroll(llvm::Loop &loop, llvm::FunctionAnalysisManager &analyses);

/// Whether its length is known on entry, with no division by a variable.
bool hasCheapTripCount(const llvm::Loop &loop, llvm::ScalarEvolution &evolution);

/// Roughly the machine instructions of one iteration.
unsigned estimateLoopSize(const llvm::Loop &loop);

} // namespace warpcc
