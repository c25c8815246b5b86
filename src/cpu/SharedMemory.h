#pragma once

#include "cpu/Lowering.h"

#include <llvm/ADT/DenseMap.h>

namespace warpcc::cpu {

struct SharedUse {
  /// The kernel's variables, packed.
  uint32_t staticBytes = 0;
  /// Where the last of them ends in the block's slot.
  uint32_t extent = 0;
};

using SharedUses = llvm::DenseMap<const llvm::Function *, SharedUse>;

/// Replaces each shared variable by a place in the running block's slot.
SharedUses placeSharedVariables(Lowering &lowering);

/// Makes the atomics on shared memory plain. Until the lanes of SIMD groups take turns, that is too early.
void dropBusLocks(llvm::Module &module);

} // namespace warpcc::cpu
