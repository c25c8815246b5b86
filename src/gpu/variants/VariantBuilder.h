#pragma once

#include "gpu/variants/LaunchExpr.h"
#include "gpu/variants/RangeChecks.h"
#include "passes/Kernels.h"
#include "passes/PassRunner.h"

namespace warpcc {

/// A variant under construction: a copy of a kernel, and the conditions that its guard must check.
///
/// Until `finish`, two kinds of placeholder call stand in its code: a value that the guard will pass,
/// and a coordinate, which says which of the user's threads this is along one axis of the grid.
class VariantBuilder {
public:
  VariantBuilder(llvm::Function &kernel, LaunchExprPool &exprPool, PassRunner &passes);
  VariantBuilder(const VariantBuilder &other);
  VariantBuilder &operator=(const VariantBuilder &) = delete;
  ~VariantBuilder();

  void requireLessOrEqual(LaunchExpr a, LaunchExpr b, llvm::StringRef failure);
  void requireAtLeast(LaunchExpr value, int64_t least, llvm::StringRef failure);
  void requireAtMost(LaunchExpr value, int64_t most, llvm::StringRef failure);
  void requireDivisible(LaunchExpr value, int64_t divisor, llvm::StringRef failure);
  void require(GuardCondition guardCondition);
  /// Whether it requires of constants what they do not have, or needs an excluded transform.
  bool isImpossible() const;

  /// A single number from 0 to 2^32 - 1, or else the variant is not launched.
  llvm::Value *argument(llvm::IRBuilderBase &builder, LaunchExpr value);
  std::optional<LaunchExpr> findGuardArgument(const llvm::Value *value) const;

  llvm::Value *coordinate(llvm::IRBuilderBase &builder, unsigned axis);
  static std::optional<unsigned> findCoordinateAxis(const llvm::Value *value);
  void replaceCoordinates(const std::array<llvm::Value *, 3> &values);

  /// For a new grid, to which the user's `__launch_bounds__` no longer apply.
  void boundBlock(unsigned threads);

  template <class Analysis> typename Analysis::Result &analysis() {
    return passes.analyses().getResult<Analysis>(*function);
  }
  /// Runs a transform that edits `function`, then `cleanUp`.
  bool transform(llvm::StringRef name, llvm::function_ref<bool()> edit, llvm::StringRef cleanUp);

  /// Turns the guard's values into parameters, which it lists, and gives up the function. The bounds
  /// of `accessRanges` follow those parameters.
  llvm::Function &finish(const llvm::Twine &symbol, std::vector<LaunchExpr> &arguments);

  llvm::Function *function;
  LaunchExprPool &exprPool;
  PassRunner &passes;
  std::vector<GuardCondition> guardConditions;
  std::array<LaunchExpr, 3> grid, block;
  /// Each coordinate is at least `first` and less than `end`.
  std::array<LaunchExpr, 3> first, end;
  /// What was done to it, for its name.
  std::vector<std::string> steps;
  /// What the guard's overlap conditions assume of each pointer.
  std::vector<AccessRange> accessRanges;
  bool needsExcludedTransform = false;
};

/// Erases the declarations that variants left in `module`.
void removePlaceholders(llvm::Module &module);

} // namespace warpcc
