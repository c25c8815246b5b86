// The cost model: which variants a kernel gets, and for which launches.
//
// Kernels are classified by their bottleneck. A short body has too few loads in flight, so it is
// coarsened. A loop whose operands are shared by neighbouring threads is tiled. A long loop in a small
// grid is bound by load latency, so it is parallelized, or unrolled and spread over more
// multiprocessors. Sizes are unknown until the launch, so each variant also has profitability
// conditions, and the guard rejects a variant for which ptxas spilled registers.
#pragma once

#include "gpu/GpuOptions.h"
#include "gpu/variants/KernelCostInfo.h"
#include "gpu/variants/Table.h"
#include "gpu/variants/Transforms.h"

namespace warpcc {

class VariantPlanner {
public:
  VariantPlanner(llvm::Function &kernel, const GpuOptions &options, PassRunner &passes)
      : kernel(kernel), options(options), passes(passes) {}

  void plan(VariantTable &table);

private:
  using enum Optimization;

  /// Each variant is another copy for ptxas to compile, so those that gain least are for small kernels.
  static constexpr unsigned smallKernel = 600;
  static constexpr int64_t longLoop = 32;

  // VariantPlanner.cpp
  void planAll(bool keepsGrid);
  void planRemapped();
  bool applyThreadMapping(VariantBuilder &variantBuilder, const KernelCostInfo &costInfo,
                          const ThreadMapping &mapping);
  bool separate(VariantBuilder &variantBuilder);
  bool divide(VariantBuilder &variantBuilder);
  void accept(VariantBuilder &variantBuilder);

  // InPlacePlans.cpp
  void planInPlace();
  void planAhead(VariantBuilder &variantBuilder, const KernelCostInfo &costInfo);
  void planDeep(const VariantBuilder &base, const KernelCostInfo &costInfo);
  void planSeparateInPlace();

  // ShortPlans.cpp
  bool planGathered(const VariantBuilder &base, const KernelCostInfo &costInfo);
  void planFixed(VariantBuilder &variantBuilder, bool keepsGrid);
  void planCoarsened(VariantBuilder &variantBuilder, const KernelCostInfo &costInfo);

  // LoopPlans.cpp
  void planLoops(VariantBuilder &variantBuilder, const KernelCostInfo &before, bool seesBlocks);
  bool planSplit(const VariantBuilder &base, const KernelCostInfo &before);
  bool planTiled(const VariantBuilder &base, const KernelCostInfo &costInfo);
  bool planSpread(const VariantBuilder &base, const KernelCostInfo &costInfo);
  void planThinned(const VariantBuilder &base, const KernelCostInfo &costInfo);
  void planRows(const VariantBuilder &base, const KernelCostInfo &costInfo);
  void planSeparate(const VariantBuilder &base, const KernelCostInfo &costInfo);
  void acceptUnrolled(VariantBuilder &variantBuilder, unsigned registers, bool isTiled);
  bool layInWarps(VariantBuilder &variantBuilder, const KernelCostInfo &costInfo);
  bool layPlainly(VariantBuilder &variantBuilder, const KernelCostInfo &costInfo);

  llvm::Function &kernel;
  const GpuOptions &options;
  PassRunner &passes;
  LaunchExprPool exprPool;
  std::vector<BuiltVariant> variants;
};

} // namespace warpcc
