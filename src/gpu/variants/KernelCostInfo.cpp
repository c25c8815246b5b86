#include "gpu/variants/KernelCostInfo.h"

#include "gpu/variants/RangeAnalysis.h"
#include "passes/Inliner.h"
#include "passes/Polynomial.h"
#include "passes/Unroller.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {
namespace {

enum class Stride { None, Adjacent, Gapped, Scattered, Unknown };

Stride strideOf(const Address &address, int64_t size, unsigned axis,
                const SmallPtrSetImpl<const Value *> &dependents) {
  constexpr int64_t sectorBytes = 32;
  if (dependents.contains(address.base))
    return Stride::Unknown;
  Stride stride = Stride::None;
  for (const auto &[monomial, coefficient] : address.offset.terms)
    for (const Factor &factor : monomial)
      if (VariantBuilder::findCoordinateAxis(factor.value) == axis)
        stride = std::max(stride, monomial.size() > 1 || std::abs(coefficient) > sectorBytes
                                      ? Stride::Scattered
                                  : std::abs(coefficient) > size ? Stride::Gapped
                                                                 : Stride::Adjacent);
      else if (dependents.contains(factor.value))
        return Stride::Unknown;
  return stride;
}

bool isMutableLoad(const Instruction &access) {
  return isa<LoadInst>(access) && !access.hasMetadata(LLVMContext::MD_invariant_load);
}

bool isGlobalAccess(Instruction &instruction) {
  Use *address = addressOperand(instruction);
  return address && address->get()->getType()->getPointerAddressSpace() == GlobalSpace;
}

/// ptxas gives a precise division or square root a branch for its rare cases.
bool hasSlowPath(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  return instruction.getOpcode() == Instruction::FDiv || name.starts_with("llvm.sqrt") ||
         (name.starts_with("llvm.nvvm.sqrt") && !name.contains("approx"));
}

unsigned ownBytesOf(ArrayRef<Instruction *> accesses) {
  MapVector<const Value *, unsigned> widest;
  for (Instruction *access : accesses) {
    unsigned &bytes = widest[getUnderlyingObject(*addressOperand(*access))];
    bytes =
        std::max<unsigned>(bytes, access->getDataLayout().getTypeStoreSize(accessedType(*access)));
  }
  return sum_of(make_second_range(widest));
}

void countWaitingLoops(LoopInfo &loops, ArrayRef<Instruction *> accesses, KernelCostInfo &found) {
  SmallPtrSet<Loop *, 4> storing, loading;
  for (Instruction *access : accesses)
    if (Loop *loop = loops.getLoopFor(access->getParent()); loop && isa<StoreInst>(access)) {
      ++found.storesInLoops;
      storing.insert(loop);
    } else if (loop && loop->isInnermost() && isMutableLoad(*access)) {
      loading.insert(loop);
    }
  found.waitingLoops = count_if(loading, [&](Loop *loop) { return storing.contains(loop); });
}

} // namespace

unsigned KernelCostInfo::countReadAxes() const {
  return count_if(axes, [](const AxisAccessInfo &axis) { return axis.isRead; });
}

std::array<unsigned, 3> KernelCostInfo::selectAxisOrder() const {
  std::array<unsigned, 3> order = {0, 1, 2};
  auto bringForward = [&](unsigned contextBlock, auto cost) {
    auto best =
        std::ranges::min_element(order.begin() + contextBlock, order.end(), {}, [&](unsigned axis) {
          return std::pair{!axes[axis].isRead, cost(axes[axis], axis)};
        });
    std::rotate(order.begin() + contextBlock, best, best + 1);
  };
  // The user's own choice stands unless it is clearly worse.
  bringForward(0, [](const AxisAccessInfo &along, unsigned axis) {
    return axis == 0 ? along.scattered : 2 * along.scattered;
  });
  bringForward(1, [](const AxisAccessInfo &along, unsigned) { return -int(along.sharedInLoop); });
  return order;
}

unsigned KernelCostInfo::selectCoarseningFactor() const {
  // Accesses with gaps rely on the L1 cache to merge them, and more of them at once overflow it.
  if (hasAtomics || 2 * axes[selectAxisOrder()[0]].gapped > accesses)
    return 1;
  return size <= 120 && loadedWords <= 12 ? 4 : size <= 300 && loadedWords <= 32 ? 2 : 1;
}

bool KernelCostInfo::improvesOn(const KernelCostInfo &before) const {
  return storesInLoops < before.storesInLoops || waitingLoops < before.waitingLoops;
}

KernelCostInfo analyzeKernel(VariantBuilder &variantBuilder) {
  Function &function = *variantBuilder.function;
  LoopInfo &loops = variantBuilder.analysis<LoopAnalysis>();
  KernelCostInfo found = {.hasLoops = !loops.empty()};
  Loop *hottest = nullptr;
  bool hasStored = false;
  SmallVector<Instruction *> accesses;
  for (Instruction &instruction : instructions(function)) {
    found.size += estimateInlinedSize(instruction);
    found.hasAtomics |= instruction.isAtomic();
    if (!isGlobalAccess(instruction))
      continue;
    accesses.push_back(&instruction);
    ++found.accesses;
    hasStored |= isa<StoreInst>(instruction);
    if (!isa<LoadInst>(instruction))
      continue;
    found.loadedWords += wordsIn(instruction);
    found.loadsAfterStore |= hasStored && isMutableLoad(instruction);
    if (Loop *loop = loops.getLoopFor(instruction.getParent());
        loop && (!hottest || loop->getLoopDepth() > hottest->getLoopDepth()))
      hottest = loop;
  }
  found.ownBytes = ownBytesOf(accesses);
  countWaitingLoops(loops, accesses, found);
  auto isHot = [&](Instruction *access) { return hottest && hottest->contains(access); };
  if (hottest) {
    found.loop = {.size = estimateLoopSize(*hottest),
                  .length = RangeAnalysis(variantBuilder).computeMaxTripCount(*hottest)};
    for (Instruction *access : make_filter_range(accesses, isHot))
      ++(isa<LoadInst>(access) ? found.loop->loads : found.loop->stores);
    for (BasicBlock *block : hottest->blocks())
      found.loop->hasSlowPaths |= any_of(*block, hasSlowPath);
    for (PHINode &phi : hottest->getHeader()->phis())
      found.loop->carriedWords += wordsIn(phi);
  }

  Polynomials polynomials(function.getDataLayout());
  for (auto [axis, along] : enumerate(found.axes)) {
    auto dependents = dependentsOf(function, [&](const Instruction &instruction) {
      return VariantBuilder::findCoordinateAxis(&instruction) == axis;
    });
    along.isRead = !dependents.empty();
    for (Instruction *access : accesses) {
      Stride stride = strideOf(polynomials.decomposeAddress(*addressOperand(*access)),
                               function.getDataLayout().getTypeStoreSize(accessedType(*access)),
                               axis, dependents);
      along.crossesRows |= stride == Stride::Scattered;
      along.gapped += stride == Stride::Gapped || stride == Stride::Scattered;
      if (stride >= Stride::Scattered)
        along.scattered += 1U << std::min(4 * loops.getLoopDepth(access->getParent()), 16U);
      if (isHot(access) && isa<LoadInst>(access)) {
        along.sharedInLoop += stride == Stride::None;
        along.scatteredInLoop += stride == Stride::Scattered;
      }
    }
  }
  return found;
}

} // namespace warpcc
