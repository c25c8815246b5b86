// Several blocks may be resident on one host thread, so a shared variable is no variable of the host:
// it is an offset into the slot of whichever block is running. A function has one offset for it,
// whichever kernel calls, and two variables may overlap only if no kernel reaches both.
#include "cpu/SharedMemory.h"

#include "cpu/DebugInfo.h"
#include "cpu/DeviceBuilder.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace warpcc::cpu {
namespace {

/// ptxas's limit, except where an architecture's own features raise it.
constexpr uint64_t maxStaticBytes = 48 * 1024;

using Functions = SetVector<Function *>;

void addCallees(Functions &reached, Module &module) {
  bool callsAnything = false;
  for (size_t i = 0; i < reached.size(); ++i)
    for (Instruction &instruction : instructions(*reached[i])) {
      auto *call = dyn_cast<CallInst>(&instruction);
      if (call && call->getCalledFunction())
        reached.insert(call->getCalledFunction());
      else if (call && !std::exchange(callsAnything, true))
        for (Function &function : module)
          if (!isKernel(function) && function.hasAddressTaken())
            reached.insert(&function);
    }
}

bool isUsedIn(const GlobalVariable &variable, const Functions &functions) {
  return any_of(variable.users(), [&](const User *user) {
    const auto *instruction = dyn_cast<Instruction>(user);
    return instruction && functions.contains(instruction->getFunction());
  });
}

bool isDynamic(const GlobalVariable &variable) {
  return variable.isDeclaration() && estimateLoopSize(variable) == 0;
}

/// Uses become `offset` into the slot. A generic pointer is made directly, for the optimiser's sake.
void replaceVariable(Lowering &lowering, GlobalVariable &variable,
                     function_ref<IrValue(DeviceBuilder &)> offset) {
  for (Use &use : make_early_inc_range(variable.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user) {
      lowering.refuse(variable, "the address of the shared variable '" +
                                    demangle(variable.getName()) +
                                    "' cannot initialise a variable");
      continue;
    }
    auto *phi = dyn_cast<PHINode>(user);
    DeviceBuilder ir(lowering, phi ? phi->getIncomingBlock(use)->getTerminator() : user);
    if (isa<AddrSpaceCastInst>(user) && user->getType() == ir.getPtrTy()) {
      user->replaceAllUsesWith(ir.offsetBy(ir.load(CONTEXT(block.shared)), offset(ir)));
      user->eraseFromParent();
      continue;
    }
    Value *pointer =
        ir.CreateIntToPtr(ir.load(CONTEXT(block.sharedOrigin)) + offset(ir), variable.getType());
    use.set(pointer);
    if (phi)
      phi->setIncomingValueForBlock(phi->getIncomingBlock(use), pointer);
  }
  variable.replaceAllUsesWith(PoisonValue::get(variable.getType()));
  variable.eraseFromParent();
}

/// Leaves a stand-in of the variable's name and size for the linker to place.
void placeByLinker(Lowering &lowering, GlobalVariable &variable) {
  Type *type = variable.getValueType();
  auto *standIn =
      new GlobalVariable(lowering.module, type, false, variable.getLinkage(),
                         variable.isDeclaration() ? nullptr : Constant::getNullValue(type));
  standIn->setAlignment(variable.getAlign());
  standIn->setSection(linkedSharedSection);
  standIn->takeName(&variable);
  replaceVariable(lowering, variable, [&](DeviceBuilder &ir) {
    IrValue start = ir.term(ir.sectionStart(linkedSharedSection)).asInteger();
    return (ir.term(standIn).asInteger() - start).resize(32) + linkedSharedStart;
  });
}

/// Only one host thread ever touches a cluster's shared memory.
void markLocalAtomics(Function &function) {
  for (Instruction *instruction : snapshot(function)) {
    if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
      continue;
    Value *object = getUnderlyingObject(instruction->getOperand(0));
    if (object->getType()->getPointerAddressSpace() == SharedSpace)
      setAtomicSyncScopeID(instruction, SyncScope::SingleThread);
  }
}

class Placement {
public:
  explicit Placement(Lowering &lowering) : lowering(lowering) {
    for (Function &function : lowering.module) {
      if (function.isDeclaration())
        continue;
      if (isKernel(function)) {
        reach[&function].insert(&function);
        addCallees(reach[&function], lowering.module);
        uses[&function].extent = reservedSharedBytes;
      } else if (lowering.options.relocatable &&
                 (!function.hasLocalLinkage() || function.hasAddressTaken())) {
        exported.insert(&function);
      }
    }
    addCallees(exported, lowering.module);
  }

  void place(GlobalVariable &variable) {
    if (isDynamic(variable)) {
      describeSharedVariable(variable, CONTEXT(block.dynamicShared).offset, 0);
      return replaceVariable(lowering, variable, [](DeviceBuilder &ir) {
        return ir.load(CONTEXT(block.dynamicSharedStart));
      });
    }
    if (lowering.options.relocatable &&
        (variable.hasExternalLinkage() || isUsedIn(variable, exported)))
      return placeByLinker(lowering, variable);
    uint32_t offset = allocate(variable);
    describeSharedVariable(variable, CONTEXT(block.shared).offset, offset);
    replaceVariable(lowering, variable, [&](DeviceBuilder &ir) { return ir.word(offset); });
  }

  SharedUses uses;

private:
  uint32_t allocate(GlobalVariable &variable) {
    const DataLayout &layout = variable.getDataLayout();
    uint64_t size = estimateLoopSize(variable), offset = reservedSharedBytes;
    Align alignment = variable.getPointerAlignment(layout);
    SmallVector<Function *> kernels;
    for (auto &[kernel, reached] : reach)
      if (isUsedIn(variable, reached)) {
        kernels.push_back(kernel);
        offset = std::max<uint64_t>(offset, uses[kernel].extent);
      }
    offset = alignTo(offset, alignment);
    for (Function *kernel : kernels) {
      uint64_t packed = alignTo(uses[kernel].staticBytes, alignment) + size;
      uint64_t limit = lowering.options.largeStaticShared ? linkedSharedStart / 2 : maxStaticBytes;
      if (packed > limit || offset + size > linkedSharedStart / 2)
        lowering.refuse(*kernel, "'" + demangle(kernel->getName()) + "' uses more than " +
                                     Twine(limit) + " bytes of static shared memory");
      uses[kernel] = {uint32_t(packed), uint32_t(offset + size)};
    }
    return offset;
  }

  Lowering &lowering;
  MapVector<Function *, Functions> reach;
  Functions exported;
};

} // namespace

SharedUses placeSharedVariables(Lowering &lowering) {
  for (Function &function : lowering.module)
    markLocalAtomics(function);
  SmallVector<Constant *> variables;
  for (GlobalVariable &variable : lowering.module.globals())
    if (variable.getAddressSpace() == SharedSpace)
      variables.push_back(&variable);
  convertUsersOfConstantsToInstructions(variables);
  Placement placement(lowering);
  for (Constant *variable : variables) {
    variable->removeDeadConstantUsers();
    placement.place(*cast<GlobalVariable>(variable));
  }
  return placement.uses;
}

void dropBusLocks(Module &module) {
  for (Function &function : module)
    for (Instruction *instruction : snapshot(function)) {
      if (getAtomicSyncScopeID(instruction) != SyncScope::SingleThread)
        continue;
      if (auto *update = dyn_cast<AtomicRMWInst>(instruction))
        lowerAtomicRMWInst(update);
      else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(instruction))
        lowerAtomicCmpXchgInst(exchange);
    }
}

} // namespace warpcc::cpu
