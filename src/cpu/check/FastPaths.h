#pragma once

#include "cpu/AddressSpaces.h"
#include "cpu/check/SiteTable.h"

#include <llvm/IR/CycleInfo.h>

namespace warpcc::cpu {

struct PlannedCheck {
  Access access;
  llvm::Value *base; ///< The pointer that the address is computed from.
  SiteFacts facts;
  const llvm::Cycle *loop; ///< The innermost, if it is in one.

  bool hasShortcut = false;
  bool mayFindOwnWrite = false;
  /// If it is the same on each turn: a flag for whether it has been made, and found valid.
  llvm::Value *hasPassed = nullptr;
  /// For such a load: a store to the same place, which is the loop's only one.
  llvm::StoreInst *feeder = nullptr;

  llvm::Instruction *instruction() const {
    return llvm::cast<llvm::Instruction>(access.pointer->getUser());
  }
};

/// For all the checks of one function.
void chooseShortcuts(Lowering &lowering, llvm::MutableArrayRef<PlannedCheck> checks);

void emitCheck(Lowering &lowering, const PlannedCheck &check, llvm::Constant *site);

} // namespace warpcc::cpu
