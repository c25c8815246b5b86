#pragma once

#include "gpu/variants/LaunchExpr.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <set>

namespace llvm {
class Function;
}

namespace warpcc {

struct BuiltVariant {
  std::string name;
  llvm::Function *function;
  std::vector<GuardCondition> guardConditions;
  std::vector<LaunchExpr> arguments;
  std::array<LaunchExpr, 3> grid, block;
  /// The intervals whose bounds follow `arguments`.
  std::vector<LaunchExpr> checkedRanges;
};

/// A module's variants, in the records that the launch guard reads.
class VariantTable {
public:
  /// Whether the guard has room for so much.
  static bool canHold(const LaunchExprPool &exprPool, llvm::ArrayRef<BuiltVariant> variants);
  void add(const llvm::Function &kernel, const LaunchExprPool &exprPool,
           llvm::ArrayRef<BuiltVariant> variants);

  /// Records that `fallback` is a copy of `kernel` with at most `registerLimit` registers a thread.
  void addFallback(llvm::StringRef kernel, llvm::StringRef fallback, unsigned registerLimit);

  /// One guard serves every architecture, so a kernel keeps its variants only if all agree on them.
  /// It keeps the fallbacks of any.
  void merge(const VariantTable &other);

  std::string bytes() const;

private:
  std::vector<std::string> records;
  std::set<std::string> fallbackRecords;
};

} // namespace warpcc
