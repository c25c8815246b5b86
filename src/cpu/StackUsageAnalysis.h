#pragma once

#include "cpu/Lowering.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

namespace warpcc::cpu {

/// What a function and its deepest chain of calls take.
struct StackUse {
  uint64_t localBytes = 0;
  /// An upper bound, with room for spills.
  uint64_t frameBytes = 0;
  /// The chain goes on through recursion, a pointer or another object.
  bool isOpen = false;
  /// A function on some chain checks for room, even if this chain needs none.
  bool checksRoom = false;
};

/// Fiber stacks have no guard pages. This bounds the frames of a module's final IR, and adds a check
/// of the stack pointer to each function where a chain of calls can grow past that bound.
class StackBounds {
public:
  StackBounds(Lowering &lowering, llvm::ArrayRef<llvm::Function *> entries);
  StackUse of(const llvm::Function &entry) const;

private:
  StackUse measure(llvm::Function &function);

  llvm::DenseMap<const llvm::Function *, std::optional<StackUse>> known;
  llvm::SetVector<llvm::Function *> unbounded;
  uint64_t largestUnbounded = 0;
};

} // namespace warpcc::cpu
