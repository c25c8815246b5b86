// Variants that give a thread the work of several short ones.
#include "gpu/variants/LaunchSizes.h"
#include "gpu/variants/VariantPlanner.h"

using namespace llvm;

namespace warpcc {

bool VariantPlanner::planGathered(const VariantBuilder &base, const KernelCostInfo &costInfo) {
  unsigned axis = costInfo.selectAxisOrder()[0];
  if (!options.enabled(GatherAtomics) || costInfo.countReadAxes() != 1)
    return false;
  VariantBuilder variantBuilder(base);
  requireLargeGrid(variantBuilder, costInfo.hasLoops ? 256 : 2048);
  if (!separate(variantBuilder) || !privatizeAtomics(variantBuilder, axis))
    return false;
  variantBuilder.steps.emplace_back("gathered");
  accept(variantBuilder);
  return true;
}

void VariantPlanner::planFixed(VariantBuilder &variantBuilder, bool keepsGrid) {
  KernelCostInfo costInfo = analyzeKernel(variantBuilder);
  if (costInfo.size > smallKernel)
    return;
  variantBuilder.steps.emplace_back("fixed");
  size_t before = variants.size();
  if (VariantBuilder laid(variantBuilder);
      !keepsGrid && !costInfo.hasAtomics && !rewriteOverIterationSpace(laid))
    if (KernelCostInfo body = analyzeKernel(laid); body.countReadAxes())
      planCoarsened(laid, body);
  if (variants.size() > before)
    return;
  if (costInfo.loadsAfterStore)
    separate(variantBuilder);
  accept(variantBuilder);
}

void VariantPlanner::planCoarsened(VariantBuilder &variantBuilder, const KernelCostInfo &costInfo) {
  ThreadMapping mapping = {.axes = costInfo.selectAxisOrder()};
  bool isFlat = costInfo.countReadAxes() == 1, isBetter = mapping.axes[0] != 0;
  // As in a transpose, no layout coalesces everything, and the block's own shape is the compromise.
  if (!isFlat && !isBetter && costInfo.axes[0].crossesRows)
    return;
  isBetter |= divide(variantBuilder);
  isBetter |= costInfo.loadsAfterStore && separate(variantBuilder);
  isBetter |= options.enabled(VectorLoads) && alignPointers(variantBuilder);
  unsigned count = costInfo.selectCoarseningFactor();
  if (count == 1 && !isBetter)
    return;
  mapping.tile[isFlat ? 0 : 1] = count;
  mapping.block = isFlat ? std::array{256U, 1U} : std::array{64U, 4U};
  requireLargeGrid(variantBuilder, 1024 * count);
  variantBuilder.steps.push_back(count > 1 ? "coarse" + utostr(count) : "remapped");
  if (applyThreadMapping(variantBuilder, costInfo, mapping))
    accept(variantBuilder);
}

} // namespace warpcc
