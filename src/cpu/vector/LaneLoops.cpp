// What has no vector form is a loop over the active lanes. Operands and results pass through memory.
#include "cpu/vector/Widener.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warpcc::cpu::vector {

/// Whether it is cheaper to compute a lane's value again than to take it from the vector.
bool Widener::followsFromLane(Value *value, unsigned depth) const {
  if (!isVarying(value) || isa<Argument>(value))
    return true;
  auto *step = cast<Instruction>(value);
  return depth < maxFormulaDepth / 2 && isIndexArithmetic(step) && !step->isIntDivRem() &&
         all_of(step->operands(), [&](Value *each) { return followsFromLane(each, depth + 1); });
}

/// The type in which a vector's elements lie in memory as an array's do.
static Type *storedType(Type *type) {
  if (!type->isIntOrIntVectorTy())
    return type;
  return type->getWithNewBitWidth(bit_ceil(std::max(type->getScalarSizeInBits(), 8U)));
}

Value *Widener::toMemory(Value *lanes) {
  AllocaInst *array = temporary(storedType(lanes->getType()));
  ir.CreateAlignedStore(ir.CreateZExt(lanes, array->getAllocatedType()), array, array->getAlign());
  return array;
}

/// Visits the active lanes in order, and makes a vector of what `body` returns.
Value *Widener::forEachLane(Type *result, function_ref<Value *(Value *, LaneReader)> body) {
  SmallVector<Type *, 2> members(result->isStructTy() ? result->subtypes() : ArrayRef(result));
  if (result->isVoidTy())
    members.clear();
  auto arrays =
      map_to_vector(members, [&](Type *type) { return temporary(storedType(wideType(type))); });
  BasicBlock *loop = newBlock(), *after = newBlock();
  BranchInst *enter = ir.CreateBr(loop);
  ir.SetInsertPoint(enter);
  Value *all = term(mask).resize(std::max(width, 32U));
  ir.SetInsertPoint(loop);
  PHINode *left = ir.CreatePHI(all->getType(), 2);
  left->addIncoming(all, enter->getParent());
  Value *lane = term(ir.CreateBinaryIntrinsic(Intrinsic::cttz, left, ir.getTrue())).resize(32);

  auto read = [&](auto &self, Value *value) -> Value * {
    if (!isVarying(value))
      return scalar(value);
    if (isa<Argument>(value))
      return lane;
    if (followsFromLane(value) || isa<GetElementPtrInst, SExtInst, ZExtInst>(value))
      return copyWith(*cast<Instruction>(value), [&](Value *each) { return self(self, each); });
    Value *array = nullptr;
    {
      IRBuilderBase::InsertPointGuard inLoop(ir);
      ir.SetInsertPoint(enter);
      array = toMemory(vector(value));
    }
    Type *type = storedType(value->getType());
    return ir.CreateTrunc(ir.CreateAlignedLoad(type, ir.CreateGEP(type, array, lane), Align(1)),
                          value->getType());
  };
  Value *own = body(lane, [&](Value *value) { return read(read, value); });
  for (auto [index, member] : enumerate(members)) {
    Value *part = result->isStructTy() ? ir.CreateExtractValue(own, index) : own;
    ir.CreateAlignedStore(ir.CreateZExt(part, storedType(member)),
                          ir.CreateGEP(storedType(member), arrays[index], lane), Align(1));
  }
  IrValue rest = term(left) & (term(left) - 1);
  left->addIncoming(rest, ir.GetInsertBlock());
  ir.CreateCondBr(rest != 0, loop, after);

  ir.SetInsertPoint(after);
  Value *whole = members.empty() ? nullptr : PoisonValue::get(wideType(result));
  for (auto [index, array] : enumerate(arrays)) {
    Value *part =
        ir.CreateTrunc(ir.CreateAlignedLoad(array->getAllocatedType(), array, array->getAlign()),
                       wideType(members[index]));
    whole = result->isStructTy() ? ir.CreateInsertValue(whole, part, index) : part;
  }
  return whole;
}

Value *Widener::replicate(Instruction &instruction) {
  return forEachLane(instruction.getType(), [&](Value *lane, LaneReader read) {
    // The runtime names the thread in what it reports.
    if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)) {
      Value *position[] = {term(function->getArg(Column)) * width + term(lane),
                           function->getArg(Row), function->getArg(Plane)};
      Value *threadIdx = ir.CreatePtrAdd(&contextVariable(*function->getParent()),
                                         ir.getInt64(CONTEXT(thread.threadIdx).offset));
      for (auto [axis, index] : enumerate(position))
        ir.CreateStore(index, ir.CreateConstGEP1_32(ir.getInt32Ty(), threadIdx, axis));
    }
    return copyWith(instruction, read);
  });
}

} // namespace warpcc::cpu::vector
