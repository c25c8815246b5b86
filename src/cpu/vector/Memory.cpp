// Loads, stores and atomics for a SIMD group. Consecutive addresses make one vector access. In memory that
// other host threads can see, no access reaches outside the span of the active lanes', and no store
// writes a byte that a thread would not.
#include "cpu/vector/Widener.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace warpcc::cpu::vector {

/// Up to this many elements apart, loading the gaps too is faster than gathering.
constexpr int64_t maxStrideElements = 4;

/// The size of a type whose vectors lie in memory as its arrays do, or 0.
static int64_t elementSize(Type *type) {
  unsigned bits = type->isPointerTy() ? 64 : unsigned(type->getPrimitiveSizeInBits());
  return !type->isVectorTy() && is_contained({8U, 16U, 32U, 64U}, bits) ? bits / 8 : 0;
}

/// Without mask registers, the back end makes a branch for each lane of smaller elements.
bool Widener::canMask(Type *type) const {
  return elementSize(type) >= (simdGroup.hasMaskRegisters ? 1 : 4);
}

/// Shared and local memory have room on both sides, and belong to one host thread. So idle lanes may
/// read there, and write back what they found.
bool Widener::mayOverrun(Value *pointer, const AffineValue &address) const {
  return std::abs(address.stride) * width <= maxOverrun &&
         (pointsToShared(pointer) ||
          getUnderlyingObject(pointer, /*MaxLookup=*/0) == simdGroup.function->getArg(Locals));
}

/// A masked access cannot be volatile.
void Widener::keepInOrder(Instruction &access) {
  if (access.isVolatile())
    ir.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
}

Value *Widener::gather(LoadInst &load) {
  if (elementSize(load.getType()) < 4)
    return replicate(load);
  // Built here, the addresses cost nothing where the gather is not needed.
  auto rebuild = [&](auto &self, Value *value) -> Value * {
    auto *step = dyn_cast<Instruction>(value);
    if (step && isVarying(step) && isa<GetElementPtrInst, SExtInst, ZExtInst>(step)) {
      Value *copy = copyWith(*step, [&](Value *each) { return self(self, each); });
      copy->mutateType(wideType(step->getType()));
      return copy;
    }
    return scalar(value);
  };
  return ir.CreateMaskedGather(wideType(load.getType()), rebuild(rebuild, load.getPointerOperand()),
                               load.getAlign(), toConditions(mask));
}

Value *Widener::widenLoad(LoadInst &load) {
  Type *type = load.getType(), *wide = wideType(type);
  int64_t size = elementSize(type);
  if (size == 0 || load.isAtomic())
    return replicate(load);
  keepInOrder(load);
  std::optional<AffineValue> address = progressionOf(load.getPointerOperand());
  if (!address)
    return gather(load);

  // A step of -1 stands for any that leaves the elements to be fetched one by one.
  bool isDense = address->stride % size == 0 && address->stride >= 0 &&
                 address->stride <= maxStrideElements * size;
  int64_t step = isDense ? address->stride / size : -1;
  Align alignment = std::min(load.getAlign(), Align(size));
  auto whole = [&]() -> Value * {
    if (step == 0)
      return splat(ir.CreateAlignedLoad(type, address->first, alignment, load.isVolatile()));
    if (step == 1)
      return ir.CreateAlignedLoad(wide, address->first, alignment, load.isVolatile());
    if (step < 0) {
      Value *lanes = PoisonValue::get(wide);
      for (int64_t lane : seq<int64_t>(width)) {
        Value *own = ir.CreatePtrAdd(address->first, ir.getInt64(lane * address->stride));
        lanes = ir.CreateInsertElement(
            lanes, ir.CreateAlignedLoad(type, own, alignment, load.isVolatile()), lane);
      }
      return lanes;
    }
    // One load starts with the first lane's element, and the other ends with the last lane's.
    int64_t count = width / 2 * step, secondStart = count - (step - 1);
    auto half = [&](int64_t start) {
      return ir.CreateAlignedLoad(FixedVectorType::get(type, count),
                                  ir.CreateConstGEP1_64(type, address->first, start), alignment,
                                  load.isVolatile());
    };
    return ir.CreateShuffleVector(half(0), half(secondStart),
                                  map_to_vector(seq<int64_t>(width), [&](int64_t lane) -> int {
                                    return lane * step + (lane < width / 2 ? 0 : step - 1);
                                  }));
  };
  auto irregular = [&] { return address->holds == ir.getTrue() ? gather(load) : replicate(load); };
  auto masked = [&] {
    return ir.CreateMaskedLoad(wide, address->first, alignment, toConditions(mask));
  };
  if (step == 0 || mayOverrun(load.getPointerOperand(), *address))
    return branch(address->holds, whole, irregular);
  // Some processors prefetch nothing for masked loads.
  return branch(both(isFull(), address->holds), whole, [&] {
    return step == 1 && canMask(type) ? branch(address->holds, masked, irregular) : irregular();
  });
}

Value *Widener::widenStore(StoreInst &store) {
  Type *type = store.getValueOperand()->getType();
  int64_t size = elementSize(type);
  std::optional<AffineValue> address;
  if (size != 0 && !store.isAtomic())
    address = progressionOf(store.getPointerOperand());
  auto byLane = [&] { return replicate(store); };
  if (!address || address->stride == 0)
    return byLane();

  keepInOrder(store);
  Value *value = vector(store.getValueOperand());
  Align alignment = std::min(store.getAlign(), Align(size));
  bool isDense = address->stride == size;
  auto whole = [&]() -> Value * {
    if (isDense)
      return ir.CreateAlignedStore(value, address->first, alignment, store.isVolatile());
    for (int64_t lane : seq<int64_t>(width))
      ir.CreateAlignedStore(ir.CreateExtractElement(value, lane),
                            ir.CreatePtrAdd(address->first, ir.getInt64(lane * address->stride)),
                            alignment, store.isVolatile());
    return nullptr;
  };
  auto masked = [&] {
    return ir.CreateMaskedStore(value, address->first, alignment, toConditions(mask));
  };
  auto blended = [&] {
    // With volatile, the back end cannot make a masked store of it again.
    Value *old = ir.CreateAlignedLoad(value->getType(), address->first, alignment, true);
    return ir.CreateAlignedStore(ir.CreateSelect(toConditions(mask), value, old), address->first,
                                 alignment, store.isVolatile());
  };
  // A masked store can take many times as long as a plain one, and so can a load that follows it.
  return branch(both(isFull(), address->holds), whole, [&] {
    if (isDense && mayOverrun(store.getPointerOperand(), *address))
      return branch(address->holds, blended, byLane);
    return isDense && canMask(type) ? branch(address->holds, masked, byLane) : byLane();
  });
}

static std::optional<Intrinsic::ID> reductionOf(AtomicRMWInst::BinOp operation) {
  using namespace Intrinsic;
  constexpr std::pair<AtomicRMWInst::BinOp, ID> reductions[] = {
      {AtomicRMWInst::Add, vector_reduce_add},  {AtomicRMWInst::Sub, vector_reduce_add},
      {AtomicRMWInst::And, vector_reduce_and},  {AtomicRMWInst::Or, vector_reduce_or},
      {AtomicRMWInst::Xor, vector_reduce_xor},  {AtomicRMWInst::Min, vector_reduce_smin},
      {AtomicRMWInst::Max, vector_reduce_smax}, {AtomicRMWInst::UMin, vector_reduce_umin},
      {AtomicRMWInst::UMax, vector_reduce_umax}};
  const auto *found = find_if(reductions, [&](auto each) { return each.first == operation; });
  return found == std::end(reductions) ? std::nullopt : std::optional(found->second);
}

Value *Widener::reduce(Intrinsic::ID id, Value *lanes, Value *among) {
  Value *neutral = getReductionIdentity(id, lanes->getType()->getScalarType(), {});
  return ir.CreateUnaryIntrinsic(id, ir.CreateSelect(toConditions(among), lanes, splat(neutral)));
}

/// Lanes that draw tickets from one counter take them all at once, and share them out in order.
Value *Widener::aggregateAtomicAdd(AtomicRMWInst &update) {
  IrValue step = term(scalar(update.getValOperand()));
  Value *first =
      ir.CreateAtomicRMW(AtomicRMWInst::Add, scalar(update.getPointerOperand()),
                         term(mask).apply(Intrinsic::ctpop).resize(step.bits()) * step,
                         update.getAlign(), update.getOrdering(), update.getSyncScopeID());
  IrValue lanes = term(splat(mask));
  IrValue earlier = (lanes.like(1) << term(ir.CreateZExtOrTrunc(laneNumbers(), lanes.type()))) - 1;
  Value *place =
      ir.CreateZExtOrTrunc((lanes & earlier).apply(Intrinsic::ctpop), wideType(step.type()));
  return term(splat(first)) + term(place) * term(splat(step));
}

/// Lanes that update one place and ignore what was there share one locked instruction.
Value *Widener::widenAtomic(AtomicRMWInst &update) {
  Type *type = update.getType();
  if (isVarying(update.getPointerOperand()) || elementSize(type) < 4)
    return replicate(update);
  if (!update.use_empty())
    return update.getOperation() == AtomicRMWInst::Add && !isVarying(update.getValOperand())
               ? aggregateAtomicAdd(update)
               : replicate(update);
  Value *pointer = scalar(update.getPointerOperand());
  if (std::optional<Intrinsic::ID> id = reductionOf(update.getOperation()))
    return ir.CreateAtomicRMW(update.getOperation(), pointer,
                              reduce(*id, vector(update.getValOperand()), mask), update.getAlign(),
                              update.getOrdering(), update.getSyncScopeID());
  if (update.getOperation() != AtomicRMWInst::FAdd)
    return replicate(update);

  // Floats are added one by one to what is in memory, so that they round as they would alone.
  Value *terms = vector(update.getValOperand());
  terms = ir.CreateSelect(toConditions(mask), terms, ConstantFP::getNegativeZero(terms->getType()));
  BasicBlock *attempt = newBlock(), *done = newBlock();
  ir.CreateBr(attempt);
  ir.SetInsertPoint(attempt);
  LoadInst *old =
      ir.CreateAlignedLoad(ir.getIntNTy(elementSize(type) * 8), pointer, update.getAlign());
  old->setAtomic(AtomicOrdering::Monotonic, update.getSyncScopeID());
  Value *sum = term(ir.CreateFAddReduce(term(old).as(type), terms)).asInteger();
  Value *outcome =
      ir.CreateAtomicCmpXchg(pointer, old, sum, update.getAlign(), update.getOrdering(),
                             AtomicOrdering::Monotonic, update.getSyncScopeID());
  ir.CreateCondBr(ir.CreateExtractValue(outcome, 1), done, attempt);
  ir.SetInsertPoint(done);
  return nullptr;
}

} // namespace warpcc::cpu::vector
