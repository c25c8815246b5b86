// Finds double-precision arithmetic that starts from floats and ends in floats.
//
//   y[i] = x[i] * 0.1;     fpext, fmul double, fptrunc
//
// From each widening, the doubles that it flows into are gathered. It looks accidental if they meet a
// constant or a math function, since a missing `f` is the usual way in. It looks meant if any of them
// is loaded, stored, passed in or summed in a loop.
#include "passes/advice/Advice.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {

/// Enough for the longest function of libdevice.
constexpr size_t maxInstructionCount = 1500;

static bool isDouble(const Value &value) { return value.getType()->getScalarType()->isDoubleTy(); }

/// libdevice has tables and scratch space of its own, and printf takes its arguments in memory.
static bool touchesUsersData(const Instruction &access) {
  const Value *object = getUnderlyingObject(getLoadStorePointerOperand(&access));
  const auto *table = dyn_cast<GlobalVariable>(object);
  return !isa<AllocaInst>(object) && !(table && table->isConstant());
}

static bool showsIntent(const Value &value, const LoopInfo &loops) {
  if (const auto *phi = dyn_cast<PHINode>(&value))
    return loops.isLoopHeader(phi->getParent());
  if (isa<LoadInst, StoreInst>(value))
    return touchesUsersData(cast<Instruction>(value));
  return isa<Argument, AtomicRMWInst, ReturnInst>(value);
}

static bool looksAccidental(Instruction &widening, const LoopInfo &loops,
                            SmallPtrSetImpl<Value *> &seen) {
  SetVector<Value *> web;
  web.insert(&widening);
  bool hasCause = false, isMeant = false;
  for (size_t next = 0; next < web.size() && next < maxInstructionCount; ++next) {
    Value *value = web[next];
    isMeant |= showsIntent(*value, loops);
    if (isDouble(*value))
      web.insert_range(value->users());
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || isa<FPExtInst>(value))
      continue;
    hasCause |= isa<CallBase>(value);
    for (Value *operand : instruction->operands())
      if (isDouble(*operand) && isa<Constant>(operand))
        hasCause |= isa<BinaryOperator, FCmpInst>(value);
      else if (isDouble(*operand))
        web.insert(operand);
  }
  seen.insert_range(web);
  return hasCause && !isMeant;
}

void findAccidentalDoubles(Function &function, const Adviser &adviser) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SmallPtrSet<Value *, 32> seen;
  for (Instruction &instruction : instructions(function))
    if (isa<FPExtInst>(instruction) && isDouble(instruction) && !seen.contains(&instruction) &&
        looksAccidental(instruction, loops, seen))
      adviser.advise(
          "double-precision", instruction,
          "A float is widened here for arithmetic in double precision, and no double is kept.",
          "Unless that is meant, write constants with an `f`, as in `0.1f`, so that "
          "operators and math functions stay in float.");
}

} // namespace warpcc
