#include "cpu/StackUsageAnalysis.h"

#include "cpu/DeviceBuilder.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc::cpu {

/// Saved registers, alignment and outgoing arguments.
constexpr uint64_t frameOverhead = 512;

static void checkStackPointer(Lowering &lowering, Instruction *before, uint64_t needed) {
  DeviceBuilder ir(lowering, before);
  IrValue left =
      ir.term(ir.CreateStackSave()).asInteger() - ir.load(CONTEXT(thread.stackBottom)).asInteger();
  ir.SetInsertPoint(SplitBlockAndInsertIfThen(left.less(needed, true), before, true));
  ir.call(PRIMITIVE(stack_overflow));
}

StackBounds::StackBounds(Lowering &lowering, ArrayRef<Function *> entries) {
  for (Function &function : lowering.module)
    if (!function.isDeclaration() && (!function.hasLocalLinkage() || function.hasAddressTaken()) &&
        !is_contained(entries, &function))
      unbounded.insert(&function);
  for (Function &function : lowering.module)
    if (!function.isDeclaration())
      measure(function);
  for (Function *function : unbounded)
    largestUnbounded = std::max(largestUnbounded, known[function]->frameBytes);
  // After a check there is room for this chain, and for the frame that makes the next check.
  uint64_t needed = runtimeStackBytes + 2 * largestUnbounded;
  for (Function *function : unbounded) {
    for (Instruction *instruction : snapshot(*function))
      if (auto *variable = dyn_cast<AllocaInst>(instruction);
          variable && !variable->isStaticAlloca())
        checkStackPointer(lowering, variable->getNextNode(), needed);
      else if (variable)
        variable->moveBefore(function->front().begin());
    checkStackPointer(lowering, &*function->front().getFirstNonPHIOrDbgOrAlloca(), needed);
  }
}

StackUse StackBounds::measure(Function &function) {
  if (auto [entry, isNew] = known.try_emplace(&function); !isNew) {
    if (!entry->second)
      unbounded.insert(&function);
    return entry->second.value_or(StackUse{.isOpen = true});
  }
  const DataLayout &layout = function.getDataLayout();
  StackUse own{.frameBytes = frameOverhead}, deepest;
  for (Instruction &instruction : instructions(function)) {
    // At worst, each value has a spill slot of its own.
    if (instruction.getType()->isSized())
      own.frameBytes += alignTo(layout.getTypeAllocSize(instruction.getType()), 8);
    if (auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable && variable->isStaticAlloca()) {
      own.localBytes += *variable->getAllocationSize(layout);
      own.frameBytes += variable->getAlign().value();
    } else if (variable) {
      own.isOpen = true;
      unbounded.insert(&function);
    }
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call)
      continue;
    for (unsigned index = 0; index < call->arg_size(); ++index)
      if (Type *copied = call->getParamByValType(index))
        own.frameBytes += layout.getTypeAllocSize(copied);
    Function *callee = call->getCalledFunction();
    StackUse below{.isOpen = !callee || callee->getName().ends_with(deviceSuffix)};
    if (callee && !callee->isDeclaration())
      below = measure(*callee);
    deepest = {std::max(deepest.localBytes, below.localBytes),
               std::max(deepest.frameBytes, below.frameBytes), deepest.isOpen || below.isOpen,
               deepest.checksRoom || below.checksRoom};
  }
  return *(known[&function] = StackUse{own.localBytes + deepest.localBytes,
                                       own.localBytes + own.frameBytes + deepest.frameBytes,
                                       own.isOpen || deepest.isOpen,
                                       unbounded.contains(&function) || deepest.checksRoom});
}

StackUse StackBounds::of(const Function &entry) const {
  StackUse use = *known.at(&entry);
  if (use.isOpen || use.checksRoom)
    use.frameBytes += 3 * largestUnbounded;
  return use;
}

} // namespace warpcc::cpu
