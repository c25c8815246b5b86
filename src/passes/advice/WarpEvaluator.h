// Follows one warp through a kernel's index arithmetic, with a number in each lane.
//
// Algebra cannot say where `tid % 16 * 33 + tid / 16` lands, but trying it can. The warp is the first
// of its block, on the first pass of every loop. A value that is the same in all lanes and unknown,
// such as a parameter, gets a large round stand-in. A value that differs between lanes and is
// unknown, such as a loaded index, makes everything built from it unknown.
#pragma once

#include "passes/Kernels.h"
#include "passes/Polynomial.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <bitset>

namespace warpcc {

class WarpEvaluator {
public:
  using LaneSet = std::bitset<warpSize>;
  using Offsets = std::array<int64_t, warpSize>;

  struct Choices {
    std::array<unsigned, 3> blockSize;
    unsigned blockIndex;
    unsigned standIn;
  };

  WarpEvaluator(const llvm::DominatorTree &dominators, const llvm::LoopInfo &loops, Choices choices)
      : dominators(dominators), loops(loops), choices(choices) {}

  std::optional<Offsets> evaluate(const Polynomial &polynomial);
  bool isUniform(llvm::Value *value);

  /// The lanes that get there. A branch that is not known to part the lanes lets all of them through.
  LaneSet lanesAt(llvm::BasicBlock *block);

private:
  struct Sample {
    enum Kind { Unknown, Uniform, ByThread } kind = Unknown;
    /// One for each lane, or one for all. Only integers have them.
    llvm::SmallVector<llvm::Constant *, 1> numbers;

    llvm::Constant *in(unsigned lane) const { return numbers[numbers.size() == 1 ? 0 : lane]; }
  };

  const Sample &of(llvm::Value *value);
  Sample compute(llvm::Value *value);
  Sample readRegister(LaunchRegister which, llvm::Type *type) const;
  Sample merge(llvm::PHINode &phi);
  Sample operate(llvm::Instruction &instruction);
  Sample standInFor(llvm::Type *type) const;
  LaneSet lanesTaking(llvm::BasicBlock *from, llvm::BasicBlock *to);

  const llvm::DominatorTree &dominators;
  const llvm::LoopInfo &loops;
  Choices choices;
  std::map<llvm::Value *, Sample> samples;
  std::map<llvm::BasicBlock *, LaneSet> reached;
  unsigned depth = 0;
};

/// What a phi at the head of a loop starts with, or null for any other value.
llvm::Value *initialValue(llvm::Value *value, const llvm::LoopInfo &loops);

} // namespace warpcc
