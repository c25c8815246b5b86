// If nothing that a kernel writes through one pointer is reached through another, then
//
//   for (k = 0; k < n; ++k) c[i] += a[k] * b[k];
//
// can keep c[i] in a register, and its loads may pass its stores. The guard checks that on the bytes
// that each pointer can reach in this launch, which works inside a pool's one allocation. Where those
// are unknown, it asks the driver whether the allocations differ.
//
// What the kernel only reads is then read-only, since it listens for no signal from outside.
#include "gpu/variants/RangeAnalysis.h"
#include "gpu/variants/Transforms.h"
#include "passes/AliasScopes.h"
#include "passes/Effects.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {
namespace {

struct Footprint {
  LaunchExpr pointer, bytes;
  bool isWritten = false;
  SmallVector<Instruction *> accesses;
};

bool separate(VariantBuilder &variantBuilder) {
  constexpr size_t maxPairCount = 96;
  RangeAnalysis ranges(variantBuilder);
  MapVector<unsigned, Footprint> footprints;
  for (Instruction &access : instructions(*variantBuilder.function)) {
    Use *address = addressOperand(access);
    if (!address || !is_contained({GenericSpace, GlobalSpace},
                                  address->get()->getType()->getPointerAddressSpace()))
      continue;
    auto roots = getBaseObjects(*address);
    auto *root = const_cast<Value *>(roots.front());
    if (auto *parameter = dyn_cast<Argument>(root);
        roots.size() == 1 && (isa<AllocaInst>(root) || (parameter && parameter->hasByValAttr())))
      continue;
    std::optional<LaunchExpr> pointer = roots.size() == 1 ? ranges.uniform(root) : std::nullopt;
    if (!pointer && access.mayWriteToMemory())
      return false;
    if (!pointer) // A read that may alias anything keeps its place.
      continue;
    LaunchExpr bytes = ranges.computeByteRange(access);
    Footprint &footprint =
        footprints.try_emplace(pointer->index, Footprint{*pointer, bytes}).first->second;
    footprint.bytes = footprint.bytes.apply(launch::Op::Hull, bytes);
    footprint.isWritten |= access.mayWriteToMemory();
    footprint.accesses.push_back(&access);
  }

  SmallVector<GuardCondition> guardConditions;
  for (auto &[index, a] : footprints)
    for (auto &[otherIndex, b] : footprints)
      if (index < otherIndex && (a.isWritten || b.isWritten))
        guardConditions.push_back({launch::ConditionKind::Disjoint,
                                   {a.bytes, b.bytes, a.pointer, b.pointer},
                                   "pointer arguments may overlap"});
  if (footprints.empty() || guardConditions.size() > maxPairCount)
    return false;
  for (const Footprint &footprint : make_second_range(footprints))
    if (!guardConditions.empty() &&
        variantBuilder.exprPool[footprint.pointer.index].op == launch::Op::Parameter)
      variantBuilder.accessRanges.push_back({footprint.pointer, footprint.bytes});
  for (GuardCondition &guardCondition : guardConditions)
    variantBuilder.require(std::move(guardCondition));

  SmallVector<RegionAccess> written;
  for (auto &[index, footprint] : footprints)
    for (Instruction *access : footprint.accesses) {
      // Two pointers that are only read may well overlap, so they share no promise.
      written.push_back({access, footprint.isWritten ? std::optional(index) : std::nullopt});
      if (!footprint.isWritten)
        markReadOnly(*cast<LoadInst>(access));
    }
  addAliasScopes(written);
  return true;
}

} // namespace

bool assumeNoAlias(VariantBuilder &variantBuilder) {
  return !includesAny(computeEffects(*variantBuilder.function),
                      Effects::InterThreadCommunication | Effects::Opaque) &&
         variantBuilder.transform(
             "separate-pointers", [&] { return separate(variantBuilder); },
             "loop-mssa(licm),gvn<no-pre>,dse,simplifycfg");
}

} // namespace warpcc
