// Each lane needs its own copy of a local variable that stays in memory. Where a variable is only
// ever read and written in pieces of about one size, the copies are interleaved, as on a GPU:
//
//   a[i]      ->      locals + (i * width + lane) * sizeof a[i]
//
// so that lanes which use the same index use one vector. Other variables lie one lane after another.
#include "cpu/vector/SimdGroup.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc::cpu::vector {

/// An access that would fall into more pieces costs more than interleaving saves.
constexpr uint64_t maxPieceCount = 4;

/// The uses of a pointer, and of those that are offsets from it.
static SmallVector<Use *> addressesFrom(Value &pointer) {
  SmallVector<Use *> addresses;
  for (Use &use : pointer.uses())
    if (isa<GetElementPtrInst>(use.getUser()))
      addresses.append(addressesFrom(*use.getUser()));
    else
      addresses.push_back(&use);
  return addresses;
}

static uint64_t accessSize(const Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// The size of the pieces in which the variable can be interleaved, if it can.
static std::optional<Align> unitOf(AllocaInst &variable) {
  Align unit = std::min(variable.getAlign(), Align(8));
  uint64_t largest = 0;
  for (Use *address : addressesFrom(variable)) {
    auto *access = cast<Instruction>(address->getUser());
    if (isa<MemSetInst, MemCpyInst>(access)) {
      auto *bulk = cast<MemIntrinsic>(access);
      auto *length = dyn_cast<ConstantInt>(bulk->getLength());
      if (!length || length->isZero())
        return std::nullopt;
      unit =
          commonAlignment(std::min(unit, bulk->getParamAlign(address->getOperandNo()).valueOrOne()),
                          length->getZExtValue());
    } else if (isa<LoadInst>(access) ||
               (isa<StoreInst>(access) &&
                address->getOperandNo() == StoreInst::getPointerOperandIndex())) {
      if (!isPowerOf2_64(accessSize(*access)) || getLoadStoreType(access)->isAggregateType())
        return std::nullopt;
      largest = std::max(largest, accessSize(*access));
      unit = commonAlignment(std::min(unit, getLoadStoreAlignment(access)), accessSize(*access));
    } else {
      return std::nullopt;
    }
  }
  return largest <= maxPieceCount * unit.value() ? std::optional(unit) : std::nullopt;
}

static void expandIntoLoop(MemIntrinsic &bulk, Align unit) {
  IRBuilder<> ir(&bulk);
  Type *piece = ir.getIntNTy(unit.value() * 8);
  auto [body, index] = SplitBlockAndInsertSimpleForLoop(
      ir.getInt64(bulk.getLengthInBytes()->getZExtValue() / unit.value()), bulk.getIterator());
  ir.SetInsertPoint(body);
  auto place = [&](unsigned side) { return ir.CreateGEP(piece, bulk.getArgOperand(side), index); };
  auto alignment = [&](unsigned side) {
    return std::min(unit, bulk.getParamAlign(side).valueOrOne());
  };
  Value *value = nullptr;
  if (isa<MemSetInst>(bulk))
    value = concatenate(Terms(unit.value(), IrValue(ir, bulk.getArgOperand(1))));
  else
    value = ir.CreateAlignedLoad(piece, place(1), alignment(1));
  ir.CreateAlignedStore(value, place(0), alignment(0));
  bulk.eraseFromParent();
}

static void interleave(const SimdGroup &simdGroup, Use &address, uint64_t start, Align unit) {
  auto *access = cast<Instruction>(address.getUser());
  IRBuilder<> ir(access);
  const uint64_t size = unit.value();
  IrValue offset(ir, ir.getInt64(0));
  for (Value *step = address; !isa<AllocaInst>(step); step = cast<User>(step)->getOperand(0))
    offset = offset + IrValue(ir, emitGEPOffset(&ir, access->getDataLayout(), cast<User>(step)));
  IrValue lane = IrValue(ir, simdGroup.function->getArg(Lanes)).resize(64);
  auto place = [&](uint64_t piece) {
    return ir.CreatePtrAdd(simdGroup.function->getArg(Locals),
                           (offset + piece * size) * simdGroup.width + start + lane * size);
  };
  if (accessSize(*access) == size) {
    address = place(0);
    return setLoadStoreAlignment(access, unit);
  }
  Terms pieces;
  for (uint64_t piece : seq(accessSize(*access) / size))
    if (isa<LoadInst>(access))
      pieces.emplace_back(ir, ir.CreateAlignedLoad(ir.getIntNTy(size * 8), place(piece), unit));
    else
      ir.CreateAlignedStore(IrValue(ir, access->getOperand(0)).asInteger().part(piece, size * 8),
                            place(piece), unit);
  if (isa<LoadInst>(access))
    access->replaceAllUsesWith(concatenate(pieces).as(access->getType()));
  access->eraseFromParent();
}

static void tryInterleaving(const SimdGroup &simdGroup, AllocaInst &variable, uint64_t start) {
  std::optional<Align> unit = unitOf(variable);
  if (!unit)
    return;
  SetVector<MemIntrinsic *> bulks;
  for (Use *address : addressesFrom(variable))
    if (auto *bulk = dyn_cast<MemIntrinsic>(address->getUser()))
      bulks.insert(bulk);
  for (MemIntrinsic *bulk : bulks)
    expandIntoLoop(*bulk, *unit);
  for (Use *address : addressesFrom(variable))
    interleave(simdGroup, *address, start, *unit);
}

void placeLocals(SimdGroup &simdGroup) {
  const DataLayout &layout = simdGroup.function->getDataLayout();
  auto variables = filter_to_vector(snapshot(*simdGroup.function), [](Instruction *instruction) {
    auto *variable = dyn_cast<AllocaInst>(instruction);
    return variable && variable->isStaticAlloca() && variable->getAlign() <= simdGroupAlignment;
  });
  for (Instruction *instruction : variables) {
    auto *variable = cast<AllocaInst>(instruction);
    uint64_t start = simdGroup.localBytes;
    uint64_t bytes = alignTo(variable->getAllocationSize(layout).value_or(TypeSize::getZero()),
                             std::max(variable->getAlign(), Align(8)));
    simdGroup.localBytes = alignTo(start + bytes * simdGroup.width, simdGroupAlignment);
    tryInterleaving(simdGroup, *variable, start);
    IRBuilder<> ir(variable);
    IrValue lane = IrValue(ir, simdGroup.function->getArg(Lanes)).resize(64);
    variable->replaceAllUsesWith(
        ir.CreatePtrAdd(simdGroup.function->getArg(Locals), lane * bytes + start));
    variable->eraseFromParent();
  }
}

} // namespace warpcc::cpu::vector
