// Variants for kernels that must keep their grid.
#include "gpu/variants/LaunchSizes.h"
#include "gpu/variants/VariantPlanner.h"

using namespace llvm;

namespace warpcc {

void VariantPlanner::planInPlace() {
  VariantBuilder variantBuilder(kernel, exprPool, passes);
  KernelCostInfo before = analyzeKernel(variantBuilder);
  if (!before.loop)
    return planAhead(variantBuilder, before);
  if (!separate(variantBuilder))
    return;
  KernelCostInfo costInfo = analyzeKernel(variantBuilder);
  if (costInfo.loop && costInfo.size <= smallKernel)
    planDeep(variantBuilder, costInfo);
  if (costInfo.improvesOn(before)) {
    variantBuilder.steps.emplace_back("separate");
    accept(variantBuilder);
  }
}

/// For short blocks, over more memory than the L2 cache holds.
void VariantPlanner::planAhead(VariantBuilder &variantBuilder, const KernelCostInfo &costInfo) {
  constexpr unsigned cachedBytes = 256 << 10, bytesAhead = 48 << 10;
  if (!options.enabled(Prefetch) || costInfo.size > smallKernel / 2 || !costInfo.loadedWords)
    return;
  int64_t threadsAhead = std::clamp(bytesAhead / (4 * costInfo.loadedWords), 1536U, 6144U);
  requireLargeGrid(variantBuilder,
                   std::max<int64_t>(cachedBytes / costInfo.ownBytes, 4 * threadsAhead));
  variantBuilder.steps.emplace_back("ahead");
  if (insertPrefetches(variantBuilder, perMultiprocessor(variantBuilder, threadsAhead) /
                                           getThreadsPerBlock(variantBuilder)))
    accept(variantBuilder);
}

/// A grid that leaves the GPU half empty can have twice the registers, and loads to fill them.
void VariantPlanner::planDeep(const VariantBuilder &base, const KernelCostInfo &costInfo) {
  VariantBuilder variantBuilder(base);
  constexpr int64_t residentWarps = 32;
  LaunchExpr blocksEach = exprPool.constant(residentWarps) /
                          getThreadsPerBlock(variantBuilder).divideCeil(int64_t(warpSize));
  requireFirst(variantBuilder, getBlockCount(variantBuilder),
               exprPool.multiprocessors() * blocksEach, "the grid fills the GPU");
  if (costInfo.loop->length)
    variantBuilder.requireAtLeast(*costInfo.loop->length, longLoop / 2, "the loop is short");
  if (!kernel.hasFnAttribute("nvvm.maxntid"))
    variantBuilder.boundBlock(1024);
  variantBuilder.function->addFnAttr("nvvm.minctasm", "1");
  variantBuilder.steps.emplace_back("deep");
  if (options.enabled(DeepUnroll) && unrollAndHoistLoads(variantBuilder, {32, false, true}))
    accept(variantBuilder);
}

void VariantPlanner::planSeparateInPlace() {
  VariantBuilder variantBuilder(kernel, exprPool, passes);
  variantBuilder.steps.emplace_back("separate");
  if (separate(variantBuilder))
    accept(variantBuilder);
}

} // namespace warpcc
