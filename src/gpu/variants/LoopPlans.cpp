// Variants for kernels with loops, whose threads may be laid out afresh.
#include "gpu/variants/LaunchSizes.h"
#include "gpu/variants/VariantPlanner.h"

#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace warpcc {

void VariantPlanner::planLoops(VariantBuilder &variantBuilder, const KernelCostInfo &before,
                               bool seesBlocks) {
  if (!before.loop && !before.storesInLoops)
    return planThinned(variantBuilder, before);
  if (!separate(variantBuilder))
    return;
  bool isSpread = planSplit(variantBuilder, before);
  // Its offsets may be too wide for the launch, which must not rule this one out.
  VariantBuilder plain(variantBuilder);
  bool isBetter = options.enabled(NarrowOffsets) && narrowOffsets(variantBuilder, Offsets::InLoops);
  isBetter |= divide(variantBuilder);
  KernelCostInfo costInfo = analyzeKernel(variantBuilder);
  if (costInfo.loop && !isSpread) {
    bool isTiled = planTiled(variantBuilder, costInfo);
    isSpread = planSpread(variantBuilder, costInfo);
    if (!isTiled)
      planRows(variantBuilder, costInfo);
  }
  if (!isSpread)
    planThinned(plain, costInfo);
  if (!before.loop)
    return;
  if (seesBlocks && costInfo.improvesOn(before))
    planSeparateInPlace();
  else if (!seesBlocks &&
           (isBetter || costInfo.improvesOn(before) || costInfo.selectAxisOrder()[0] != 0))
    planSeparate(variantBuilder, costInfo);
}

/// For a grid that cannot fill the GPU, or threads that each walk a row of their own.
/// Returns whether no loop is left for other variants to work on.
bool VariantPlanner::planSplit(const VariantBuilder &base, const KernelCostInfo &before) {
  const auto *spare =
      find_if(before.axes, [](const KernelCostInfo::AxisAccessInfo &axis) { return !axis.isRead; });
  unsigned axis = spare - before.axes.begin();
  if (!options.enabled(SplitLoops) || spare == before.axes.end() || before.size > 4 * smallKernel)
    return false;
  VariantBuilder variantBuilder(base);
  if (options.enabled(NarrowOffsets))
    narrowOffsets(variantBuilder, Offsets::All);
  if (!parallelizeLoop(variantBuilder, axis) || variantBuilder.isImpossible())
    return false;
  divide(variantBuilder);
  KernelCostInfo costInfo = analyzeKernel(variantBuilder);
  ThreadMapping mapping = {.axes = costInfo.selectAxisOrder(), .block = {128, 1}};
  constexpr unsigned minTripCount = 4;
  requireFirst(variantBuilder, exprPool.constant(minTripCount), variantBuilder.end[axis],
               "the loop is short");
  if (mapping.axes[0] != axis)
    requireFirst(variantBuilder, getThreadCount(base), perMultiprocessor(variantBuilder, 1024),
                 "the grid fills the GPU");
  else
    mapping.block = {warpSize, 4};
  if (options.enabled(VectorLoads))
    alignPointers(variantBuilder);
  mapping.tile[1] = costInfo.hasLoops ? 1 : costInfo.selectCoarseningFactor();
  variantBuilder.steps.emplace_back("split");
  requireLongRows(variantBuilder, mapping);
  if (!remap(variantBuilder, mapping))
    return false;
  accept(variantBuilder);
  return !costInfo.hasLoops;
}

bool VariantPlanner::planTiled(const VariantBuilder &base, const KernelCostInfo &costInfo) {
  std::array<unsigned, 3> axes = costInfo.selectAxisOrder();
  const KernelCostInfo::HotLoop &loop = *costInfo.loop;
  const KernelCostInfo::AxisAccessInfo &lanes = costInfo.axes[axes[0]],
                                       &rows = costInfo.axes[axes[1]];
  if (!options.enabled(Tile) || costInfo.hasAtomics || loop.stores || loop.size > 100 ||
      loop.carriedWords > 8 || costInfo.size > 400)
    return false;
  auto tile = [&](unsigned columns, unsigned rowCount, unsigned leastThreads) {
    VariantBuilder variantBuilder(base);
    requireLargeGrid(variantBuilder, columns * rowCount * leastThreads);
    if (columns * rowCount > 8 && loop.length)
      variantBuilder.requireAtLeast(*loop.length, 32, "the loop is short");
    variantBuilder.steps.push_back(formatv("tile{0}x{1}", columns, rowCount));
    ThreadMapping mapping = {
        axes, {columns, rowCount}, rowCount > 1 ? std::array{warpSize, 4U} : std::array{128U, 1U}};
    if (!applyThreadMapping(variantBuilder, costInfo, mapping))
      return false;
    acceptUnrolled(variantBuilder, 128, /*isTiled=*/true);
    return true;
  };
  // Branches keep the copies from overlapping, and it takes many warps to hide them.
  if (loop.hasSlowPaths && rows.isRead && rows.sharedInLoop)
    return tile(1, 2, 2048);
  if (!rows.isRead || !rows.sharedInLoop)
    return lanes.sharedInLoop == loop.loads && tile(2, 1, 1024);
  if (loop.size > 30 || loop.carriedWords > 3)
    return tile(1, 2, 256);
  // A scattered load costs as much as 32 others, so as many rows as possible share it.
  if (lanes.scatteredInLoop)
    return tile(1, 16, 96);
  if (!lanes.sharedInLoop)
    return tile(1, 4, 96);
  return tile(4, 4, 256) && tile(2, 4, 96);
}

/// Small blocks reach every multiprocessor, and each thread may have all the registers it can use.
bool VariantPlanner::planSpread(const VariantBuilder &base, const KernelCostInfo &costInfo) {
  VariantBuilder variantBuilder(base);
  requireFirst(variantBuilder, getThreadCount(variantBuilder),
               perMultiprocessor(variantBuilder, 384), "the grid fills the GPU");
  if (costInfo.loop->length)
    variantBuilder.requireAtLeast(*costInfo.loop->length, longLoop, "the loop is short");
  variantBuilder.steps.emplace_back("spread");
  size_t before = variants.size();
  if (layInWarps(variantBuilder, costInfo))
    acceptUnrolled(variantBuilder, 192, /*isTiled=*/false);
  return variants.size() > before;
}

/// A few large blocks leave most multiprocessors idle, so small ones pay even with nothing unrolled.
void VariantPlanner::planThinned(const VariantBuilder &base, const KernelCostInfo &costInfo) {
  if (costInfo.size > 4 * smallKernel)
    return;
  VariantBuilder variantBuilder(base);
  constexpr StringLiteral failure = "the blocks are spread over the GPU already";
  requireFirst(variantBuilder, getBlockCount(variantBuilder) * 2, exprPool.multiprocessors(),
               failure);
  variantBuilder.requireAtLeast(getThreadsPerBlock(variantBuilder), 256, failure);
  variantBuilder.steps.emplace_back("thinned");
  if (!layInWarps(variantBuilder, costInfo))
    return;
  variantBuilder.function->addFnAttr("nvvm.minctasm", "1");
  accept(variantBuilder);
}

/// Where each thread walks its own row, a warp's load touches 32 cache lines. Wide loads make fewer.
void VariantPlanner::planRows(const VariantBuilder &base, const KernelCostInfo &costInfo) {
  if (!costInfo.axes[costInfo.selectAxisOrder()[0]].scatteredInLoop ||
      !options.enabled(DeepUnroll) || !options.enabled(VectorLoads))
    return;
  VariantBuilder variantBuilder(base);
  if (costInfo.loop->length)
    variantBuilder.requireAtLeast(*costInfo.loop->length, 16, "the loop is short");
  variantBuilder.steps.emplace_back("rows");
  if (layPlainly(variantBuilder, costInfo) &&
      unrollAndHoistLoads(variantBuilder, {std::max(16U, 8 * costInfo.loop->loads), true}))
    accept(variantBuilder);
}

void VariantPlanner::planSeparate(const VariantBuilder &base, const KernelCostInfo &costInfo) {
  VariantBuilder variantBuilder(base);
  variantBuilder.steps.emplace_back("separate");
  if (layPlainly(variantBuilder, costInfo))
    accept(variantBuilder);
}

/// With vector loads first. If only the pointers need be aligned, they nearly always are.
void VariantPlanner::acceptUnrolled(VariantBuilder &variantBuilder, unsigned registers,
                                    bool isTiled) {
  variantBuilder.function->addFnAttr("nvvm.minctasm", "1");
  if (VariantBuilder aligned(variantBuilder);
      options.enabled(DeepUnroll) && options.enabled(VectorLoads) &&
      unrollAndHoistLoads(aligned, {registers, true, !isTiled})) {
    aligned.steps.emplace_back("vector");
    bool dependsOnSizes =
        any_of(aligned.guardConditions, [&](const GuardCondition &guardCondition) {
          return guardCondition.test == launch::ConditionKind::Divisible &&
                 hasOperands(exprPool[guardCondition.operands[0].index].op);
        });
    accept(aligned);
    if (!dependsOnSizes)
      return;
  }
  if ((options.enabled(DeepUnroll) &&
       unrollAndHoistLoads(variantBuilder, {registers / 2, false, !isTiled})) ||
      isTiled)
    accept(variantBuilder);
}

bool VariantPlanner::layInWarps(VariantBuilder &variantBuilder, const KernelCostInfo &costInfo) {
  ThreadMapping mapping = {.axes = costInfo.selectAxisOrder(), .block = {warpSize, 1}};
  // A warp's scattered load takes a turn for each lane. Four thin warps overlap theirs.
  if (costInfo.axes[mapping.axes[0]].scatteredInLoop)
    mapping.lanes =
        (getThreadCount(variantBuilder).divideCeil(perMultiprocessor(variantBuilder, 4 * 8)) * 8)
            .min(warpSize)
            .max(8);
  return applyThreadMapping(variantBuilder, costInfo, mapping);
}

bool VariantPlanner::layPlainly(VariantBuilder &variantBuilder, const KernelCostInfo &costInfo) {
  return applyThreadMapping(
      variantBuilder, costInfo,
      {.axes = costInfo.selectAxisOrder(),
       .block = costInfo.countReadAxes() == 1 ? std::array{256U, 1U} : std::array{warpSize, 8U}});
}

} // namespace warpcc
