// Programs read an array of floats as float4, or of bytes as anything, without declaring it aligned.
// Under nvcc that works if the array happens to land well, and our layout may differ. So each variable
// gets the alignment that its accesses claim. A local array gets enough for the widest access, so that
// neighbouring ones can merge.
#include "passes/AliasScopes.h"
#include "passes/Kernels.h"
#include "passes/Passes.h"
#include "passes/Polynomial.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warpcc {

static bool alignRoots(const Value *pointer, MaybeAlign claimed, const DataLayout &layout) {
  Align wanted = claimed.valueOrOne();
  bool changed = false;
  for (const Value *root : getBaseObjects(pointer)) {
    auto *object = const_cast<Value *>(root);
    if (auto *local = dyn_cast<AllocaInst>(object); local && local->getAlign() < wanted) {
      local->setAlignment(wanted);
      changed = true;
    } else if (auto *variable = dyn_cast<GlobalVariable>(object);
               variable && !variable->isDeclaration() &&
               variable->getPointerAlignment(layout) < wanted) {
      variable->setAlignment(wanted);
      changed = true;
    }
  }
  return changed;
}

/// LLVM does not see a local array's alignment through the cast to local memory.
static bool alignLocalAccess(Instruction &access, Polynomials &polynomials) {
  auto [base, offset] = polynomials.decomposeAddress(getLoadStorePointerOperand(&access));
  const auto *local = dyn_cast<AllocaInst>(base->stripPointerCasts());
  if (!local)
    return false;
  Align known = local->getAlign();
  for (int64_t coefficient : make_second_range(offset.terms))
    known = commonAlignment(known, coefficient);
  if (known <= getLoadStoreAlignment(&access))
    return false;
  setLoadStoreAlignment(&access, known);
  return true;
}

bool alignObjects(Function &function, FunctionAnalysisManager &) {
  const DataLayout &layout = function.getDataLayout();
  Polynomials polynomials(layout);
  bool changed = false;
  for (Instruction &instruction : instructions(function)) {
    if (auto *local = dyn_cast<AllocaInst>(&instruction); local && local->isStaticAlloca())
      changed |=
          alignRoots(local, commonAlignment(Align(16), *local->getAllocationSize(layout)), layout);
    if (Use *address = addressOperand(instruction))
      changed |=
          alignRoots(*address,
                     instruction.isAtomic() ? layout.getABITypeAlign(accessedType(instruction))
                                            : getLoadStoreAlignment(&instruction),
                     layout);
    if (isa<LoadInst, StoreInst>(instruction) &&
        getLoadStoreAddressSpace(&instruction) == LocalSpace)
      changed |= alignLocalAccess(instruction, polynomials);
    if (auto *fill = dyn_cast<MemIntrinsic>(&instruction))
      changed |= alignRoots(fill->getRawDest(), fill->getDestAlign(), layout);
    if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
      changed |= alignRoots(copy->getRawSource(), copy->getSourceAlign(), layout);
  }
  return changed;
}

} // namespace warpcc
