// A struct passed to a kernel by value arrives as a pointer into parameter memory. Its fields are
// as constant as any other parameter, so each is loaded once, on entry, where later passes can
// treat it as one. The hardware reads parameters as operands, so this costs no registers.
//
// A kernel that writes to the struct gets a private copy first, which SROA can then split. So does
// every other function: with 32-bit local addresses, the back end can read its arguments only on entry.
#include "passes/Kernels.h"
#include "passes/Passes.h"

#include <llvm/IR/IntrinsicInst.h>

#include <map>

using namespace llvm;

namespace warpcc {

/// Returns false if anything but a load uses `pointer`.
static bool collectLoads(Value &pointer, SmallSetVector<LoadInst *, 16> &loads) {
  return all_of(pointer.uses(), [&](Use &use) {
    User *user = use.getUser();
    if (auto *load = dyn_cast<LoadInst>(user))
      return loads.insert(load), true;
    if (isa<MemTransferInst>(user))
      return use.getOperandNo() == 1;
    return isa<GetElementPtrInst>(user) && collectLoads(*user, loads);
  });
}

static void hoistFields(Argument &argument, ArrayRef<LoadInst *> loads, IRBuilder<> &builder) {
  const DataLayout &layout = argument.getParent()->getDataLayout();
  uint64_t size = layout.getTypeStoreSize(argument.getParamByValType());
  DenseMap<std::pair<int64_t, Type *>, Value *> fields;
  for (LoadInst *load : loads) {
    APInt offset(64, 0);
    Type *type = load->getType();
    if (load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true) !=
            &argument ||
        offset.uge(size) || offset.getZExtValue() + layout.getTypeStoreSize(type) > size)
      continue;
    Value *&field = fields[{offset.getSExtValue(), type}];
    if (!field)
      field = builder.CreateAlignedLoad(
          type, builder.CreateInBoundsPtrAdd(&argument, builder.getInt(offset)),
          commonAlignment(argument.getParamAlign().valueOrOne(), offset.getZExtValue()));
    load->replaceAllUsesWith(field);
  }
}

bool loadParametersFirst(Function &function, FunctionAnalysisManager &) {
  bool changed = false;
  for (Argument &argument : function.args()) {
    if (!argument.hasByValAttr())
      continue;
    changed = true;
    IRBuilder<> builder(&function.front().front());
    SmallSetVector<LoadInst *, 16> loads;
    if (isKernel(function) && collectLoads(argument, loads)) {
      hoistFields(argument, loads.getArrayRef(), builder);
    } else if (!function.getAttributes().hasParamAttr(argument.getArgNo(), "nvvm.grid_constant")) {
      Type *type = argument.getParamByValType();
      AllocaInst *copy = builder.CreateAlloca(type);
      copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
      argument.replaceAllUsesWith(copy);
      builder.CreateMemCpy(copy, copy->getAlign(), &argument, argument.getParamAlign(),
                           function.getDataLayout().getTypeAllocSize(type));
    }
  }
  return changed;
}

} // namespace warpcc
