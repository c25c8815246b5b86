// On a GPU a call costs registers, hides memory spaces and forces structs into local memory, so
// nearly everything is inlined, and a cost model would only cost time. The exception is a function
// that would make its caller too large for ptxas to handle quickly.
//
// Long math functions stay calls until the end. Meanwhile they are hoisted and shared like single
// instructions, and every other pass has less to read.
#include "passes/Inliner.h"

#include "passes/Kernels.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace warpcc {

constexpr StringLiteral recursiveAttribute = "warpcc-recursive",
                        lateAttribute = "warpcc-inline-late";
constexpr unsigned alwaysWorthInlining = 100, maxCallerInstructions = 30000;
/// `__forceinline__` functions that each call the next twice would double in size at every level.
constexpr unsigned maxForcedCalleeInstructions = 50000, maxForcedCallerInstructions = 500000;

std::vector<Function *> getFunctionsInPostOrder(Module &module) {
  CallGraph graph(module);
  std::vector<Function *> order;
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle)
    for (CallGraphNode *node : *cycle)
      if (Function *function = node->getFunction(); function && !function->isDeclaration()) {
        order.push_back(function);
        if (cycle.hasCycle())
          function->addFnAttr(recursiveAttribute);
      }
  return order;
}

static bool isLongMath(const Function &callee) { return callee.hasFnAttribute(lateAttribute); }

/// A recursive function is inlined only where that may work out its result, as for `log2(32)`.
static bool endsRecursion(const CallBase &call, const Function &callee) {
  constexpr unsigned smallCaller = 2000;
  return !callee.hasFnAttribute(recursiveAttribute) ||
         (!call.getCaller()->hasFnAttribute(recursiveAttribute) && !call.arg_empty() &&
          all_of(call.args(), IsaPred<ConstantInt>) &&
          callee.getInstructionCount() <= alwaysWorthInlining &&
          call.getCaller()->getInstructionCount() <= smallCaller);
}

static bool inlineWhere(Function &caller, function_ref<bool(CallBase &, Function &)> wanted) {
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(caller))
    if (auto *call = dyn_cast<CallBase>(&instruction))
      if (Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
        calls.push_back(call);
  bool changed = false;
  // Last first: each split of a block then moves only the instructions up to the previous split.
  for (CallBase *call : reverse(calls)) {
    Function &callee = *call->getCalledFunction();
    InlineFunctionInfo info;
    if (!call->isNoInline() && !isKernel(callee) && endsRecursion(*call, callee) &&
        wanted(*call, callee) && isInlineViable(callee).isSuccess())
      changed |= InlineFunction(*call, info).isSuccess();
  }
  return changed;
}

bool inlineCalls(Function &caller, Inlining policy) {
  unsigned size = caller.getInstructionCount();
  return inlineWhere(caller, [&](CallBase &call, Function &callee) {
    if (isLongMath(callee) && !caller.hasFnAttribute(mathAttribute))
      return false;
    unsigned growth = callee.getInstructionCount();
    bool affordable = growth <= alwaysWorthInlining || callee.hasOneUse() ||
                      size + growth <= maxCallerInstructions;
    bool forced = call.hasFnAttr(Attribute::AlwaysInline) &&
                  (affordable || (growth <= maxForcedCalleeInstructions &&
                                  size + growth <= maxForcedCallerInstructions));
    if (!forced && (policy == Inlining::Forced || !affordable))
      return false;
    size += growth;
    return true;
  });
}

void describeMathFunction(Function &function) {
  constexpr unsigned shortFunction = 8;
  if (function.getInstructionCount() <= shortFunction ||
      any_of(function.args(), [](Argument &argument) { return argument.getType()->isPointerTy(); }))
    return;
  function.setDoesNotAccessMemory();
  function.setNotConvergent();
  function.setDoesNotThrow();
  function.setWillReturn();
  function.addFnAttr(lateAttribute);
  for (User *user : function.users())
    if (auto *call = dyn_cast<CallBase>(user))
      call->setNotConvergent();
}

bool inlineMathCalls(Function &caller) {
  return inlineWhere(caller, [](CallBase &, Function &callee) { return isLongMath(callee); });
}

unsigned estimateInlinedSize(const Instruction &instruction) {
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return !intrinsic->isAssumeLikeIntrinsic();
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (const Function *callee = call ? call->getCalledFunction() : nullptr;
      callee && isLongMath(*callee))
    return callee->getInstructionCount();
  // ptxas expands a division.
  if ((instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1))) ||
      instruction.getOpcode() == Instruction::FDiv)
    return 12;
  const auto *gep = dyn_cast<GetElementPtrInst>(&instruction);
  return !(
      isa<PHINode, BitCastInst, ExtractValueInst, AddrSpaceCastInst, SExtInst, ZExtInst, TruncInst>(
          instruction) ||
      (gep && gep->hasAllConstantIndices()));
}

} // namespace warpcc
