// LLVM's `noalias` also promises that no other thread touches the memory, so it lets a value be
// carried across a barrier. Alias scopes on loads and stores say only what is meant: that these
// accesses do not overlap each other. Barriers, fences and calls stay clobbers.
#pragma once

#include <llvm/IR/Instructions.h>

namespace warpcc {

/// The values that a pointer is derived from by arithmetic, casts, selects and phis.
llvm::SmallVector<const llvm::Value *, 2> getBaseObjects(const llvm::Value *pointer);

/// A load, a store or an atomic, and which of some disjoint regions it falls in.
struct RegionAccess {
  llvm::Instruction *instruction;
  /// Empty if it is outside all of them.
  std::optional<unsigned> region;
};

/// Tells alias analysis that accesses in different regions never conflict.
void addAliasScopes(llvm::ArrayRef<RegionAccess> accesses);

/// Says that nothing writes what `load` reads while the kernel runs: it becomes `ld.global.nc`.
void markReadOnly(llvm::LoadInst &load);

} // namespace warpcc
