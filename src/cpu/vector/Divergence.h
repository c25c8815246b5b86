#pragma once

#include "cpu/vector/SimdGroup.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>

namespace warpcc::cpu::vector {

/// Which values differ between the lanes that compute them together, and where lanes may wait.
class Divergence {
public:
  explicit Divergence(const SimdGroup &simdGroup);

  /// The SIMD group always runs the first of these blocks at which a lane is waiting.
  llvm::ArrayRef<llvm::BasicBlock *> order() const { return blocks; }
  bool comesBefore(const llvm::BasicBlock *a, const llvm::BasicBlock *b) const {
    return ranks.at(a) < ranks.at(b);
  }

  bool isVarying(const llvm::Value *value) const { return varying.contains(value); }

  /// Whether lanes may be waiting at `other` while `block` runs.
  bool mayWait(const llvm::BasicBlock *block, const llvm::BasicBlock *other) const {
    return waiting[ranks.at(block)].test(ranks.at(other));
  }
  llvm::SmallVector<llvm::BasicBlock *> waitingDuring(const llvm::BasicBlock *block) const;

  /// Where the SIMD group goes once `block` has sent its lanes to `targets`. Null if no lane is left.
  llvm::BasicBlock *next(const llvm::BasicBlock *block,
                         llvm::ArrayRef<llvm::BasicBlock *> targets) const;

private:
  bool varies(const llvm::Instruction &instruction) const;
  bool countsLanes(const llvm::Value *value) const;
  bool ignoresLane(const llvm::Instruction &instruction) const;
  llvm::BitVector occupied(const llvm::BasicBlock *block,
                           llvm::ArrayRef<llvm::BasicBlock *> targets) const;
  bool flow(const llvm::BasicBlock *block, llvm::ArrayRef<llvm::BasicBlock *> targets);

  const SimdGroup &simdGroup;
  std::vector<llvm::BasicBlock *> blocks;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> ranks;
  std::vector<llvm::BitVector> waiting;
  llvm::DenseSet<const llvm::Value *> varying;
};

} // namespace warpcc::cpu::vector
