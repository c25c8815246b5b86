// What the lanes of a warp do together is an operation on their vector. The members of an exchange are
// the active lanes of its mask: Synchronization.cpp sees to it that the others can only exit.
#include "cpu/vector/Widener.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace warpcc::cpu::vector {

/// What the SIMD group adds to the block's count at a barrier, if that has one.
Value *Widener::votesAt(CallInst &barrier) {
  auto op = operationOf<BarrierOp>(barrier);
  if (op == BarrierOp::Sync)
    return nullptr;
  IrValue holds = term(toMask(term(vector(barrier.getArgOperand(3))) != 0));
  return ((op == BarrierOp::All ? ~holds : holds) & term(mask)).resize(32).apply(Intrinsic::ctpop);
}

Value *Widener::barrierResult(CallInst &barrier) {
  auto op = operationOf<BarrierOp>(barrier);
  IrValue total = readSignal(offsetof(SimdGroupSignals, lastVotes));
  if (op == BarrierOp::All || op == BarrierOp::Any)
    return (op == BarrierOp::All ? total == 0 : total != 0).resize(32);
  return total;
}

/// A lane that names one outside `members` gets zero. As on a GPU, the call's own mask has no say.
Value *Widener::shuffle(Value *lanes, Value *source, Value *members) {
  IrValue index = term(source) & (width - 1);
  IrValue isMember = (term(members) >> index & 1) != 0;
  Value *picked = nullptr;
  if (!index.type()->isVectorTy()) {
    picked = ir.CreateExtractElement(lanes, index);
  } else if (auto *pattern = dyn_cast<ConstantDataVector>(static_cast<Value *>(index))) {
    picked = ir.CreateShuffleVector(lanes, PoisonValue::get(lanes->getType()), pattern);
  } else {
    Type *type = lanes->getType()->getScalarType();
    Value *inside = term(ir.CreateFreeze(index)) & (width - 1);
    picked = ir.CreateMaskedGather(lanes->getType(), ir.CreateGEP(type, toMemory(lanes), inside),
                                   Align(4));
  }
  return isMember.select(term(picked), 0);
}

static Intrinsic::ID reductionOf(WarpOp op) {
  using namespace Intrinsic;
  constexpr ID fromAdd[] = {vector_reduce_add,  vector_reduce_and,  vector_reduce_or,
                            vector_reduce_xor,  vector_reduce_smin, vector_reduce_smax,
                            vector_reduce_umin, vector_reduce_umax};
  return fromAdd[size_t(op) - size_t(WarpOp::Add)];
}

/// For results that differ from lane to lane, or from one group of members to the next.
Value *Widener::combineByLane(WarpOp op, CallInst &call, Value *lanes) {
  return forEachLane(ir.getInt32Ty(), [&](Value *lane, LaneReader read) -> Value * {
    IrValue members =
        (term(read(call.getArgOperand(1))) | term(ir.getInt32(1)) << term(lane)) & term(mask);
    if (op != WarpOp::Match)
      return reduce(reductionOf(op), ir.CreateTrunc(lanes, wideType(ir.getInt32Ty())), members);
    Value *own = ir.CreateTrunc(read(call.getArgOperand(2)), lanes->getType()->getScalarType());
    return members & term(toMask(term(lanes) == term(splat(own))));
  });
}

Value *Widener::widenExchange(CallInst &call) {
  auto op = operationOf<WarpOp>(call);
  Value *named = call.getArgOperand(1), *value = call.getArgOperand(2);
  bool isShort = computeKnownBits(value, layout).countMaxActiveBits() <= 32;
  Value *lanes = ir.CreateTrunc(vector(value), wideType(ir.getIntNTy(isShort ? 32 : 64)));
  auto perLane = [&](Value *each) { return term(isVarying(&call) ? splat(each) : each); };
  IrValue members = term(isVarying(&call) ? vector(named) : scalar(named)) & perLane(mask);

  Value *result = members;
  if (op == WarpOp::Shuffle) {
    Value *source = call.getArgOperand(3);
    result = shuffle(lanes, isVarying(&call) ? vector(source) : scalar(source), perLane(mask));
  } else if (op == WarpOp::Ballot) {
    result = members & perLane(toMask(term(lanes) != 0));
  } else if (op != WarpOp::Sync && op != WarpOp::Members) {
    result = isVarying(&call) ? combineByLane(op, call, lanes)
                              : reduce(reductionOf(op),
                                       ir.CreateTrunc(lanes, wideType(ir.getInt32Ty())), members);
  }
  return ir.CreateZExt(result, result->getType()->getWithNewBitWidth(64));
}

} // namespace warpcc::cpu::vector
