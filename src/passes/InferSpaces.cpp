// LLVM's InferAddressSpaces, kept from the two cases that end in a load from the wrong space.
//
// It gives no space at all to an address inside a variable of the generic space, such as a string or a
// local table's initial value. `c ? &table[1] : &shared[1]` then takes the space of its other side.
//
// And InstCombine later replaces a local array by the constant that it was copied from, even under a
// cast to local memory. GenericPointers.cpp covers the pointers that do not fit 32 bits.
#include "passes/InferSpaces.h"

#include "passes/GenericPointers.h"
#include "passes/Kernels.h"
#include "passes/Passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

using namespace llvm;

namespace warpcc {

void placeVariables(Module &module) {
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (variable.getAddressSpace() != GenericSpace || variable.getName().starts_with("llvm."))
      continue;
    auto *placed = new GlobalVariable(
        module, variable.getValueType(), variable.isConstant(), variable.getLinkage(),
        variable.hasInitializer() ? variable.getInitializer() : nullptr, "", &variable,
        GlobalValue::NotThreadLocal, GlobalSpace);
    placed->copyAttributesFrom(&variable);
    placed->copyMetadata(&variable, 0);
    placed->takeName(&variable);
    variable.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(placed, variable.getType()));
    variable.eraseFromParent();
  }
}

/// While copies remain, a `freeze` keeps each local from being given its space.
static SmallVector<Instruction *> hideLocalsAmongCopies(Function &function) {
  SmallVector<Instruction *> covers;
  if (none_of(instructions(function), IsaPred<MemTransferInst>))
    return covers;
  for (Instruction &local : make_filter_range(instructions(function), IsaPred<AllocaInst>)) {
    Instruction *cover = covers.emplace_back(new FreezeInst(&local, "", ++local.getIterator()));
    local.replaceUsesWithIf(cover, [&](Use &use) {
      return use.getUser() != cover && !isa<LifetimeIntrinsic>(use.getUser());
    });
  }
  return covers;
}

static void removeCovers(ArrayRef<Instruction *> covers) {
  for (Instruction *cover : covers) {
    cover->replaceAllUsesWith(cover->getOperand(0));
    cover->eraseFromParent();
  }
}

/// The back end runs InferAddressSpaces again, so with `isFinal` the generic pointers stay hidden.
static bool runInference(Function &function, FunctionAnalysisManager &analyses, bool isFinal) {
  SmallVector<Instruction *> integerCovers = hideIntegerPointers(function);
  SmallVector<Instruction *> localCovers = hideLocalsAmongCopies(function);
  bool changed = !InferAddressSpacesPass().run(function, analyses).areAllPreserved();
  removeCovers(localCovers);
  changed |= rebuildGenericPointers(function, isFinal);
  if (isFinal)
    return compareShortAddressesAsSigned(function) || changed || !integerCovers.empty();
  removeCovers(integerCovers);
  return changed;
}

bool inferSpaces(Function &function, FunctionAnalysisManager &analyses) {
  return runInference(function, analyses, /*isFinal=*/false);
}

bool finalizeSpaces(Function &function, FunctionAnalysisManager &analyses) {
  return runInference(function, analyses, /*isFinal=*/true);
}

} // namespace warpcc
