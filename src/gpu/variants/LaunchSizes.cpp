#include "gpu/variants/LaunchSizes.h"

using namespace llvm;

namespace warpcc {

LaunchExpr perMultiprocessor(const VariantBuilder &variantBuilder, int64_t count) {
  return variantBuilder.exprPool.multiprocessors() * count;
}

LaunchExpr getBlockCount(const VariantBuilder &variantBuilder) {
  return variantBuilder.grid[0] * variantBuilder.grid[1] * variantBuilder.grid[2];
}

LaunchExpr getThreadsPerBlock(const VariantBuilder &variantBuilder) {
  return variantBuilder.block[0] * variantBuilder.block[1] * variantBuilder.block[2];
}

LaunchExpr getThreadCount(const VariantBuilder &variantBuilder) {
  auto extent = [&](unsigned axis) {
    return variantBuilder.end[axis] - variantBuilder.first[axis];
  };
  return extent(0) * extent(1) * extent(2);
}

void requireFirst(VariantBuilder &variantBuilder, LaunchExpr low, LaunchExpr high,
                  StringRef failure) {
  variantBuilder.guardConditions.insert(
      variantBuilder.guardConditions.begin(),
      {launch::ConditionKind::LessOrEqual, {low, high, low, high}, failure.str()});
}

void requireLargeGrid(VariantBuilder &variantBuilder, unsigned threadsPerMultiprocessor) {
  requireFirst(variantBuilder, perMultiprocessor(variantBuilder, threadsPerMultiprocessor),
               getThreadCount(variantBuilder), "the grid is small");
}

void requireLongRows(VariantBuilder &variantBuilder, const ThreadMapping &mapping) {
  LaunchExpr width = variantBuilder.end[mapping.axes[0]] - variantBuilder.first[mapping.axes[0]];
  int64_t run = int64_t(warpSize) * mapping.tile[0];
  variantBuilder.requireLessOrEqual(width.divideCeil(run) * (run * 3), width * 4,
                                    "rows are too short");
}

} // namespace warpcc
