// Host code must not touch device memory, nor managed or pinned memory that the device is using.
// All three lie in one range of addresses, so other accesses pay only for a shift and a compare.
#include "cpu/AddressSpaces.h"
#include "cpu/check/Instrument.h"
#include "cpu/check/SiteTable.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc::cpu {

/// The front end reaches a `__managed__` variable through a function of its own.
static bool isManagedVariable(const Value *object) {
  const auto *call = dyn_cast<CallInst>(object);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->hasPrivateLinkage() && callee->getName().starts_with("managed");
}

static void checkHostAccess(SiteTable &sites, Instruction &instruction, const Access &access) {
  Value *pointer = *access.pointer;
  const Value *object = getUnderlyingObject(pointer);
  if (pointer->getType()->getPointerAddressSpace() != 0 || isa<AllocaInst, GlobalValue>(object))
    return;
  IRBuilder<> ir(&instruction);
  if (!isManagedVariable(object)) {
    Value *range = ir.CreateLShr(ir.CreatePtrToInt(pointer, ir.getInt64Ty()), check::arenaBits);
    ir.SetInsertPoint(SplitBlockAndInsertIfThen(
        ir.CreateICmpEQ(range, ir.getInt64(check::arenaStart >> check::arenaBits)), &instruction,
        false, MDBuilder(ir.getContext()).createUnlikelyBranchWeights()));
  }
  SiteFacts facts;
  if (writesThrough(*access.pointer))
    facts.flags |= check::Writes;
  if (instruction.isAtomic() || instruction.isVolatile())
    facts.flags |= check::Strong;
  FunctionCallee callee = instruction.getModule()->getOrInsertFunction(
      "__warpcc_check_host_memory", ir.getVoidTy(), ir.getPtrTy(), ir.getPtrTy(), ir.getInt64Ty());
  ir.CreateCall(callee, {sites.add(instruction, facts), pointer,
                         ir.CreateZExtOrTrunc(access.size, ir.getInt64Ty())})
      ->setDoesNotThrow();
}

void instrumentHost(Module &host) {
  SiteTable sites(host);
  for (Function &function : host)
    for (Instruction *instruction : snapshot(function))
      for (const Access &access : accessesOf(*instruction))
        checkHostAccess(sites, *instruction, access);
}

} // namespace warpcc::cpu
