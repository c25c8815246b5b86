#pragma once

#include "gpu/variants/VariantBuilder.h"
#include "passes/Polynomial.h"

#include <llvm/Analysis/LoopInfo.h>

namespace warpcc {

/// `left predicate right`.
struct Relation {
  llvm::CmpInst::Predicate predicate;
  llvm::Value *left, *right;
  llvm::ICmpInst *instruction;
  /// Whether this is the instruction's own predicate, and not its opposite.
  bool outcome;
};

/// The comparisons that must hold for `condition` to be `outcome`.
void collectComparisons(llvm::Value *condition, bool outcome,
                        llvm::SmallVectorImpl<Relation> &found);

/// `phi` begins at `start`, and the loop continues while `phi + step` satisfies `test`. An upper limit
/// may have a wider type than `phi`.
struct InductionVariable {
  llvm::PHINode *phi;
  llvm::Value *start, *step;
  std::optional<Relation> test;
  /// Nothing but `test` ends the loop.
  bool isOnlyExit = false;
};

std::optional<InductionVariable> findInductionVariable(llvm::PHINode &phi, const llvm::Loop &loop);

/// Bounds a variant's integers and addresses over all threads of a launch, in terms that the guard can
/// evaluate. Bounds follow the IR's own wrapping arithmetic, and hold until the function changes.
class RangeAnalysis {
public:
  explicit RangeAnalysis(VariantBuilder &variantBuilder);

  struct Range {
    LaunchExpr bounds;
    /// It is one number for the whole launch.
    bool isUniform = false;
    /// No data that the guard cannot see went into it.
    bool isDerived = false;
  };

  /// `value`, read as signed, wherever `contextBlock` runs.
  Range of(llvm::Value *value, llvm::BasicBlock *contextBlock);
  std::optional<LaunchExpr> uniform(llvm::Value *value);
  std::optional<LaunchExpr> uniform(const Polynomial &sum);

  /// The bytes that a load, a store or an atomic may touch.
  LaunchExpr computeByteRange(llvm::Instruction &access);

  /// An upper bound on the trip count of `loop` in one thread, if an induction variable gives one.
  std::optional<LaunchExpr> computeMaxTripCount(const llvm::Loop &loop);

private:
  Range compute(llvm::Value *value, llvm::BasicBlock *contextBlock);
  Range computeOperation(llvm::Instruction &operation, llvm::BasicBlock *contextBlock);
  Range computePhi(llvm::PHINode &phi);
  Range computeAddress(llvm::GEPOperator &gep, llvm::BasicBlock *contextBlock);
  Range unknown(llvm::Value *value);
  LaunchExpr narrowed(LaunchExpr bounds, llvm::CmpInst::Predicate predicate, LaunchExpr other,
                      unsigned bits);
  const llvm::SmallVector<Relation> &getDominatingComparisons(llvm::BasicBlock *contextBlock);

  VariantBuilder &variantBuilder;
  LaunchExprPool &exprPool;
  const llvm::DataLayout &layout;
  llvm::DenseMap<std::pair<llvm::Value *, llvm::BasicBlock *>, Range> known;
  std::map<llvm::BasicBlock *, llvm::SmallVector<Relation>> comparisons;
};

} // namespace warpcc
