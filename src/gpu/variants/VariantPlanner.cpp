#include "gpu/variants/VariantPlanner.h"

#include "gpu/variants/LaunchSizes.h"
#include "gpu/variants/Remarks.h"
#include "gpu/variants/Variants.h"
#include "passes/Effects.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {

constexpr unsigned maxKernelInstructions = 4000;

static uint64_t getMaxParameterBytes(const GpuOptions &options) {
  return options.ptxVersion >= 81 && options.architecture.number >= 70 ? 32764 : 4096;
}

static uint64_t computeParameterBytes(const Function &kernel) {
  const DataLayout &layout = kernel.getDataLayout();
  uint64_t byteCount = 0;
  for (const Argument &parameter : kernel.args()) {
    Type *type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    Align alignment =
        std::max(layout.getABITypeAlign(type),
                 parameter.hasByValAttr() ? parameter.getParamAlign().valueOrOne() : Align());
    byteCount = alignTo(byteCount, alignment) + layout.getTypeAllocSize(type);
  }
  return byteCount;
}

void VariantPlanner::plan(VariantTable &table) {
  const char *obstacle =
      options.enabled(Remap) ? findRemappingBlocker(kernel) : "remapping is switched off";
  if (kernel.getInstructionCount() > maxKernelInstructions)
    obstacle = "it is too large";
  else if (kernel.arg_size() > launch::maxParameterCount / 2)
    obstacle = "it has too many parameters";
  else if (any_of(std::array{"nvvm.cluster_dim", "nvvm.reqntid", "nvvm.maxnreg"},
                  [&](StringRef name) { return kernel.hasFnAttribute(name); }))
    obstacle = "its attributes fix how it is launched";
  else
    planAll(/*keepsGrid=*/obstacle);

  if (!variants.empty())
    table.add(kernel, exprPool, variants);
  explainVariants(kernel, variants, obstacle);
}

/// A source's constants come first if they leave no loop, and otherwise only for want of better.
/// Other sources may pass other values, so the rest are built as well.
void VariantPlanner::planAll(bool keepsGrid) {
  std::optional<VariantBuilder> fixed;
  // Blocks that wait for each other must all fit on the GPU, which more registers could prevent.
  if (options.enabled(LaunchConstants) && hasLaunchConstants(kernel) &&
      !includesAny(computeEffects(kernel), Effects::InterThreadCommunication | Effects::Opaque) &&
      !specializeArguments(fixed.emplace(kernel, exprPool, passes), options))
    fixed.reset();
  bool isStraight = fixed && fixed->analysis<LoopAnalysis>().empty();
  if (isStraight)
    planFixed(*fixed, keepsGrid);
  if (keepsGrid)
    planInPlace();
  else
    planRemapped();
  if (fixed && !isStraight && variants.empty())
    planFixed(*fixed, /*keepsGrid=*/true);
}

void VariantPlanner::planRemapped() {
  VariantBuilder variantBuilder(kernel, exprPool, passes);
  bool seesBlocks = rewriteOverIterationSpace(variantBuilder);
  KernelCostInfo costInfo = analyzeKernel(variantBuilder);
  if (none_of(costInfo.axes,
              [](const KernelCostInfo::AxisAccessInfo &axis) { return axis.isRead; }))
    return;
  if (costInfo.hasAtomics && planGathered(variantBuilder, costInfo))
    return;
  // Its author has laid blocks over tiles, for the cache, or has each block update one address,
  // which ptxas turns into one atomic a warp. Another layout would lose that.
  // And a kernel that never asks which block it is in was written for one.
  if (seesBlocks && (costInfo.countReadAxes() > 1 || costInfo.hasAtomics ||
                     dependentsOf(kernel, LaunchValue::BlockIdx).empty()))
    return planInPlace();
  if (!costInfo.hasLoops)
    return planCoarsened(variantBuilder, costInfo);
  if (VariantBuilder once(variantBuilder); dropGridStrideLoops(once))
    if (KernelCostInfo body = analyzeKernel(once); !body.hasLoops)
      planCoarsened(once, body);
  planLoops(variantBuilder, costInfo, seesBlocks);
}

bool VariantPlanner::applyThreadMapping(VariantBuilder &variantBuilder,
                                        const KernelCostInfo &costInfo,
                                        const ThreadMapping &mapping) {
  if (costInfo.countReadAxes() > 1)
    requireLongRows(variantBuilder, mapping);
  // A GPU starts a block about every nanosecond, which is all the time that a short one takes.
  LaunchExpr maxBlockCount =
      getBlockCount(variantBuilder).max(perMultiprocessor(variantBuilder, 256));
  if (!remap(variantBuilder, mapping))
    return false;
  if (mapping.axes[0] == 0)
    variantBuilder.requireLessOrEqual(getBlockCount(variantBuilder), maxBlockCount,
                                      "the variant would need more blocks");
  return true;
}

bool VariantPlanner::separate(VariantBuilder &variantBuilder) {
  return options.enabled(SeparatePointers) && assumeNoAlias(variantBuilder);
}

/// Returns whether that beats the generic kernel, which need not divide to find its block.
bool VariantPlanner::divide(VariantBuilder &variantBuilder) {
  return options.enabled(LaunchDivisors) && strengthReduceDivisions(variantBuilder) &&
         any_of(instructions(kernel), [](Instruction &instruction) {
           return instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1));
         });
}

void VariantPlanner::accept(VariantBuilder &variantBuilder) {
  if (variantBuilder.isImpossible())
    return;
  if (!options.checkAccessRanges)
    variantBuilder.accessRanges.clear();
  BuiltVariant variant = {join(variantBuilder.steps, "_"),
                          nullptr,
                          variantBuilder.guardConditions,
                          {},
                          variantBuilder.grid,
                          variantBuilder.block};
  for (const AccessRange &range : variantBuilder.accessRanges)
    variant.checkedRanges.push_back(range.bytes);
  if (!passes.runOptional(variant.name, [&] {
        variant.function =
            &variantBuilder.finish(kernel.getName() + "$" + variant.name, variant.arguments);
      }))
    return;
  variants.push_back(std::move(variant));
  if (!VariantTable::canHold(exprPool, variants) ||
      computeParameterBytes(*variants.back().function) > getMaxParameterBytes(options)) {
    passes.erase(*variants.back().function);
    variants.pop_back();
  }
}

void addVariants(Function &kernel, const GpuOptions &options, PassRunner &passes,
                 VariantTable &table) {
  passes.runOptional(kernel.getName(),
                     [&] { VariantPlanner(kernel, options, passes).plan(table); });
  removePlaceholders(*kernel.getParent());
}

} // namespace warpcc
