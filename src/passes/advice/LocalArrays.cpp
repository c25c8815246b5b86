// Finds the user's variables that optimisation could not move into registers, and the reason.
//
// Registers have no addresses. So one index that is not a constant, or one use of the address, keeps
// a whole array in local memory, which is as slow as global memory.
#include "passes/advice/Advice.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace warpcc {

/// The first instruction that needs the variable to have an address.
static Instruction *culpritFor(AllocaInst &variable) {
  SetVector<Instruction *> pointers;
  pointers.insert(&variable);
  Instruction *first = nullptr;
  auto lineOf = [](Instruction *use) {
    return use->getDebugLoc() ? use->getDebugLoc().getLine() - 1 : UINT_MAX;
  };
  for (size_t next = 0; next < pointers.size(); ++next)
    for (User *user : pointers[next]->users()) {
      auto *use = cast<Instruction>(user);
      auto *gep = dyn_cast<GetElementPtrInst>(use);
      if (isa<AddrSpaceCastInst>(use) || (gep && gep->hasAllConstantIndices()))
        pointers.insert(use);
      else if ((getLoadStorePointerOperand(use) != pointers[next] || gep || use->isVolatile()) &&
               !isa<IntrinsicInst>(use) && (!first || lineOf(use) < lineOf(first)))
        first = use;
    }
  return first;
}

void findLocalArrays(Function &function, const Adviser &adviser) {
  for (Instruction &instruction : instructions(function)) {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    std::string name = variable ? sourceName(*variable) : "";
    Instruction *culprit = name.empty() ? nullptr : culpritFor(*variable);
    std::optional size =
        culprit ? variable->getAllocationSize(function.getDataLayout()) : std::nullopt;
    if (!size)
      continue;
    auto [reason, advice] =
        isa<GetElementPtrInst, PHINode>(culprit)
            ? std::pair(
                  "its index here is not a constant",
                  "Give the loops over it constant bounds and `#pragma unroll`, or move it to "
                  "shared memory.")
        : isa<CallBase>(culprit) ? std::pair("it is passed here to a function that is not inlined",
                                             "Let that function be inlined, or pass values.")
        : culprit->isVolatile()
            ? std::pair("it is volatile", "Drop `volatile`: no other thread can see it.")
            : std::pair("its address is kept or chosen here at run time",
                        "Work on values, not on pointers to them.");
    adviser.advise("local-array", *culprit,
                   formatv("`{0}` ({1} bytes) stays in local memory, because {2}.", name,
                           size->getFixedValue(), reason),
                   advice);
  }
}

} // namespace warpcc
