#include "passes/Kernels.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace warpcc {

static constexpr Intrinsic::ID launchIntrinsics[4][3] = {
    {Intrinsic::nvvm_read_ptx_sreg_tid_x, Intrinsic::nvvm_read_ptx_sreg_tid_y,
     Intrinsic::nvvm_read_ptx_sreg_tid_z},
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
     Intrinsic::nvvm_read_ptx_sreg_ctaid_z},
    {Intrinsic::nvvm_read_ptx_sreg_ntid_x, Intrinsic::nvvm_read_ptx_sreg_ntid_y,
     Intrinsic::nvvm_read_ptx_sreg_ntid_z},
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_x, Intrinsic::nvvm_read_ptx_sreg_nctaid_y,
     Intrinsic::nvvm_read_ptx_sreg_nctaid_z}};

std::optional<LaunchRegister> launchRegisterOf(const Value *value) {
  if (const auto *call = dyn_cast<IntrinsicInst>(value))
    for (unsigned kind = 0; kind < 4; ++kind)
      for (unsigned axis = 0; axis < 3; ++axis)
        if (launchIntrinsics[kind][axis] == call->getIntrinsicID())
          return LaunchRegister{LaunchValue(kind), axis};
  return std::nullopt;
}

Value *readLaunchRegister(IRBuilderBase &builder, LaunchRegister which) {
  return builder.CreateIntrinsic(launchIntrinsics[unsigned(which.value)][which.axis], {});
}

SmallPtrSet<const Value *, 32> dependentsOf(const Function &function,
                                            function_ref<bool(const Instruction &)> isSource) {
  SmallVector<const Value *> pending(
      make_pointer_range(make_filter_range(instructions(function), isSource)));
  SmallPtrSet<const Value *, 32> dependents;
  while (!pending.empty())
    if (const Value *value = pending.pop_back_val(); dependents.insert(value).second)
      append_range(pending, value->users());
  return dependents;
}

SmallPtrSet<const Value *, 32> dependentsOf(const Function &function, LaunchValue value,
                                            std::optional<unsigned> axis) {
  return dependentsOf(function, [&](const Instruction &instruction) {
    std::optional<LaunchRegister> read = launchRegisterOf(&instruction);
    return read && read->value == value && axis.value_or(read->axis) == read->axis;
  });
}

Use *addressOperand(Instruction &instruction) {
  if (isa<StoreInst>(instruction))
    return &instruction.getOperandUse(StoreInst::getPointerOperandIndex());
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)
             ? &instruction.getOperandUse(0)
             : nullptr;
}

unsigned wordsIn(const Instruction &value) {
  return divideCeil(value.getDataLayout().getTypeStoreSize(value.getType()), 4);
}

Type *accessedType(const Instruction &access) {
  return isa<LoadInst, StoreInst>(access) ? getLoadStoreType(&access)
                                          : access.getOperand(1)->getType();
}

} // namespace warpcc
