// A SIMD group cannot set some of its lanes aside. So at a barrier or an exchange no other lane may have
// anything left to contribute, and a loop that polls must not be waiting for a lane behind it.
//
// Where the code leaves that open, the SIMD group looks at run time. If its lanes do have to part, it stops,
// and the runtime resumes it once for each lane. Such a lone lane calls the reference engine's
// primitives. runtime/cpu/engine/WaitingGangs.cpp is the other half.
#include "cpu/vector/Widener.h"

#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace warpcc::cpu::vector {

/// A SIMD group lets others run after this many turns of loops that poll.
constexpr unsigned turnsPerPoll = 32;

static bool isBarrier(const Instruction &instruction) {
  return asCallOf(instruction, PRIMITIVE(barrier));
}

static bool writes(const Instruction &instruction) {
  return instruction.mayWriteToMemory() && !asCallOf(instruction, PRIMITIVE(converge));
}

/// Whether lanes that go on from `start` may come to an instruction that matters.
static bool mayReach(BasicBlock *start, function_ref<bool(const Instruction &)> matters,
                     bool passesBarriers) {
  SetVector<BasicBlock *> reached;
  reached.insert(start);
  for (size_t i = 0; i < reached.size(); ++i) {
    auto end = passesBarriers ? reached[i]->end() : find_if(*reached[i], isBarrier);
    if (std::any_of(reached[i]->begin(), end, matters))
      return true;
    if (end == reached[i]->end())
      reached.insert_range(successors(reached[i]));
  }
  return false;
}

/// The blocks at which lanes may be waiting that a barrier, an exchange or a poll cannot do without.
static SmallVector<BasicBlock *> stragglersOf(const CallInst &call, const Divergence &divergence) {
  bool isExchange = asCallOf(call, PRIMITIVE(warp));
  const CallInst *present = asCallOf(*call.getArgOperand(1), PRIMITIVE(converge));
  if (isExchange ? present && present->getParent() == call.getParent()
                 : !isBarrier(call) && !isPoll(call))
    return {};
  // Threads that exit count as having arrived, but what they wrote before must be there.
  bool ordersMemory = !isExchange || operationOf<WarpOp>(call) == WarpOp::Sync;
  auto matters = [&](const Instruction &other) {
    return isBarrier(other) || asCallOf(other, PRIMITIVE(warp)) || (ordersMemory && writes(other));
  };
  return filter_to_vector(divergence.waitingDuring(call.getParent()), [&](BasicBlock *block) {
    return mayReach(block, matters, /*passesBarriers=*/!isPoll(call));
  });
}

bool mayWait(const Divergence &divergence) {
  return any_of(divergence.order(), [&](BasicBlock *block) {
    return any_of(*block, [&](Instruction &each) {
      return isPoll(each) ||
             (isCollective(each) && !stragglersOf(cast<CallInst>(each), divergence).empty());
    });
  });
}

FunctionCallee stopMarker(Module &module) {
  return module.getOrInsertFunction("warpcc.stop", Type::getVoidTy(module.getContext()));
}

IrValue Widener::readSignal(size_t offset) {
  return term(ir.CreateLoad(ir.getInt32Ty(),
                            ir.CreatePtrAdd(function->getArg(Signals), ir.getInt64(offset))));
}

void Widener::writeSignal(size_t offset, Value *value) {
  ir.CreateStore(ir.CreateZExt(value, ir.getInt32Ty()),
                 ir.CreatePtrAdd(function->getArg(Signals), ir.getInt64(offset)));
}

IrValue Widener::isTogether() {
  return simdGroup.waits ? readSignal(offsetof(SimdGroupSignals, only)) == -1 : term(ir.getTrue());
}

IrValue Widener::lanesAt(ArrayRef<BasicBlock *> blocks) {
  IrValue lanes = term(ir.getIntN(width, 0));
  for (BasicBlock *block : blocks)
    lanes = term(ir.CreateLoad(lanes.type(), stations.at(block).mask)) | lanes;
  return lanes;
}

/// Stops in front of `call`. The SIMD group may come back as any one lane, even one that waits elsewhere.
Value *Widener::stop(CallInst &call) {
  ir.CreateCall(stopMarker(*function->getParent()));
  if (!simdGroup.waits)
    return mask;
  IrValue only = readSignal(offsetof(SimdGroupSignals, only)).resize(width);
  for (BasicBlock *block : divergence.waitingDuring(call.getParent()))
    ir.CreateStore(lanesAt(block) & only, stations.at(block).mask);
  IrValue left = term(mask) & only;
  BasicBlock *here = newBlock(), *elsewhere = newBlock();
  ir.CreateCondBr(left != 0, here, elsewhere,
                  MDBuilder(ir.getContext()).createLikelyBranchWeights());
  ir.SetInsertPoint(elsewhere);
  goTo(divergence.next(call.getParent(), {}));
  ir.SetInsertPoint(here);
  return left;
}

void Widener::stopIf(IrValue condition, CallInst &call, SimdGroupStop reason, Value *parked) {
  mask = branch(
      ~(condition & isTogether()), [&] { return mask; },
      [&] {
        writeSignal(offsetof(SimdGroupSignals, stop), ir.getInt32(uint32_t(reason)));
        writeSignal(offsetof(SimdGroupSignals, parked), parked);
        return stop(call);
      });
}

/// Lets the other SIMD groups come to the barrier, and counts the votes of this one.
void Widener::arrive(CallInst &call, Value *votes) {
  mask = branch(
      isTogether(),
      [&] {
        if (votes)
          writeSignal(offsetof(SimdGroupSignals, votes),
                      readSignal(offsetof(SimdGroupSignals, votes)) + term(votes));
        if (auto stragglers = stragglersOf(call, divergence); !stragglers.empty())
          writeSignal(offsetof(SimdGroupSignals, stop),
                      (lanesAt(stragglers) != 0)
                          .select(term(ir.getInt32(uint32_t(SimdGroupStop::Disband))),
                                  SimdGroupStop::Barrier));
        return stop(call);
      },
      [&] { return mask; });
}

Value *Widener::callAlone(CallInst &call) {
  Value *lane = ir.CreateBinaryIntrinsic(Intrinsic::cttz, mask, ir.getTrue());
  auto *own = cast<CallInst>(copyWith(call, [&](Value *operand) {
    return isVarying(operand) ? ir.CreateExtractElement(vector(operand), lane) : scalar(operand);
  }));
  // Blocks are written in the program's order.
  if (asCallOf(call, PRIMITIVE(converge)))
    own->setArgOperand(0, ir.getInt64(++positions));
  return isVarying(&call) ? splat(own) : own;
}

Value *Widener::widenCollective(CallInst &call) {
  SmallVector<BasicBlock *> stragglers = stragglersOf(call, divergence);
  if (isBarrier(call)) {
    arrive(call, votesAt(call));
  } else if (isPoll(call)) {
    IrValue turns = readSignal(offsetof(SimdGroupSignals, turns)) + 1;
    writeSignal(offsetof(SimdGroupSignals, turns), turns % turnsPerPoll);
    stopIf(turns == turnsPerPoll, call, SimdGroupStop::Poll, lanesAt(stragglers));
  } else if (!stragglers.empty()) {
    Value *named = call.getArgOperand(1);
    IrValue missed =
        lanesAt(stragglers) &
        term(isVarying(named) ? reduce(Intrinsic::vector_reduce_or, vector(named), mask)
                              : scalar(named));
    stopIf(missed != 0, call, SimdGroupStop::Disband, missed);
  }
  auto together = [&]() -> Value * {
    if (isBarrier(call))
      return barrierResult(call);
    return asCallOf(call, PRIMITIVE(warp)) ? widenExchange(call) : term(mask).resize(32);
  };
  return branch(isTogether(), together, [&] { return callAlone(call); });
}

} // namespace warpcc::cpu::vector
