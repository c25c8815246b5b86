// A pointer that the host made, whether a parameter or a value in memory, points at global memory.
// Saying so lets InferAddressSpaces turn generic accesses into global ones, which are faster and
// cannot alias shared memory.
//
// A pointer read from global or constant memory might also have been stored there by this block and
// lead to its shared or local memory, so those count only if no such address escapes.
#include "passes/AliasScopes.h"
#include "passes/Kernels.h"
#include "passes/Passes.h"
#include "passes/Relocatable.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warpcc {

static bool isHostMade(const Value *pointer, SmallPtrSetImpl<const Value *> &assumed) {
  return all_of(getBaseObjects(pointer), [&](const Value *root) {
    if (const auto *variable = dyn_cast<GlobalVariable>(root))
      return variable->getAddressSpace() == GlobalSpace;
    if (const auto *argument = dyn_cast<Argument>(root))
      return !argument->hasByValAttr();
    return isa<ConstantPointerNull>(root) || assumed.contains(root);
  });
}

/// Initialisers can hold the addresses of constant variables, those of other modules too.
static bool hasConstantAddressesInData(const Module &module) {
  if (isRelocatable(module))
    return true;
  std::function<bool(const Value *)> reachesData = [&](const Value *value) {
    return any_of(value->users(), [&](const User *user) {
      if (const auto *holder = dyn_cast<GlobalVariable>(user))
        return !holder->getName().starts_with("llvm.");
      return isa<Constant>(user) && reachesData(user);
    });
  };
  return any_of(module.globals(), [&](const GlobalVariable &variable) {
    return variable.getAddressSpace() != GlobalSpace && reachesData(&variable);
  });
}

/// Could the kernel put the address of anything but global memory where a load might find it?
static bool mayStoreOtherAddresses(Function &kernel, SmallPtrSetImpl<const Value *> &assumed) {
  return any_of(instructions(kernel), [&](Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (call && !isa<IntrinsicInst>(call) && !call->isInlineAsm() && !call->doesNotAccessMemory())
      return true;
    if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst, ICmpInst, IntrinsicInst>(
            instruction))
      return false;
    return any_of(instruction.operands(), [&](Use &use) {
      if (auto *expression = dyn_cast<ConstantExpr>(use);
          expression && !use->getType()->isPointerTy())
        return true;
      return use->getType()->isPtrOrPtrVectorTy() && &use != addressOperand(instruction) &&
             !(call && call->isCallee(&use)) && !isHostMade(use, assumed);
    });
  });
}

bool assumeGlobalPointers(Function &kernel, FunctionAnalysisManager &) {
  if (!isKernel(kernel))
    return false;
  Type *generic = PointerType::get(kernel.getContext(), GenericSpace);
  SmallVector<Value *> pointers;
  SmallVector<LoadInst *> loaded;
  for (Argument &argument : kernel.args())
    if (argument.getType() == generic && !argument.hasByValAttr())
      pointers.push_back(&argument);
  SmallPtrSet<const Value *, 8> assumed;
  for (Instruction &instruction : instructions(kernel))
    if (auto *load = dyn_cast<LoadInst>(&instruction); load && load->getType() == generic) {
      loaded.push_back(load);
      assumed.insert(load);
    }
  bool trustMemory = !loaded.empty() && !mayStoreOtherAddresses(kernel, assumed) &&
                     !hasConstantAddressesInData(*kernel.getParent());
  for (LoadInst *load : loaded) {
    auto *source = dyn_cast<Argument>(load->getPointerOperand()->stripInBoundsOffsets());
    if (trustMemory || (source && source->hasByValAttr()))
      pointers.push_back(load);
  }

  for (Value *pointer : pointers) {
    auto *load = dyn_cast<LoadInst>(pointer);
    IRBuilder<> builder(load ? load->getNextNode() : &kernel.front().front());
    Value *global = builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(GlobalSpace));
    pointer->replaceUsesWithIf(builder.CreateAddrSpaceCast(global, generic),
                               [&](Use &use) { return use.getUser() != global; });
  }
  return !pointers.empty();
}

} // namespace warpcc
