// One instruction for all lanes. What has no vector form, or could trap in an idle lane, is repeated
// for each active lane instead.
#include "cpu/vector/Widener.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc::cpu::vector {

/// A lane's own short vector keeps its elements side by side, and a struct has a vector per member.
Type *Widener::wideType(Type *type) const {
  if (type->isStructTy())
    return StructType::get(type->getContext(), map_to_vector(type->subtypes(), [&](Type *member) {
                             return wideType(member);
                           }));
  auto *own = dyn_cast<FixedVectorType>(type);
  return FixedVectorType::get(type->getScalarType(), width * (own ? own->getNumElements() : 1));
}

Value *Widener::scalar(Value *value) const {
  return isa<Instruction, Argument>(value) ? values.at(value) : value;
}

Value *Widener::vector(Value *value) {
  if (isVarying(value))
    return values.at(value);
  auto *own = dyn_cast<FixedVectorType>(value->getType());
  if (!own)
    return splat(scalar(value));
  unsigned count = own->getNumElements();
  return ir.CreateShuffleVector(
      scalar(value),
      map_to_vector(seq(width * count), [&](unsigned i) -> int { return i % count; }));
}

Constant *Widener::laneNumbers() {
  return ConstantDataVector::get(ir.getContext(), to_vector(seq<uint32_t>(width)));
}

Value *Widener::toMask(Value *conditions) {
  return ir.CreateBitCast(ir.CreateFreeze(conditions), ir.getIntNTy(width));
}

Value *Widener::toConditions(Value *lanes) {
  if (simdGroup.hasMaskRegisters)
    return ir.CreateBitCast(lanes, wideType(ir.getInt1Ty()));
  // Moves each lane's bit into its sign, which is where blends and masked accesses look.
  IrValue words = term(splat(term(lanes).resize(32)));
  return (words << (words.like(31) - term(laneNumbers()))).isNegative();
}

Value *Widener::copyWith(Instruction &instruction, function_ref<Value *(Value *)> operand) {
  Instruction *copy = instruction.clone();
  copy->setDebugLoc({});
  for (Use &use : copy->operands())
    use = operand(use);
  return ir.Insert(copy);
}

/// A double holds any 32-bit quotient closely enough for its integer part to be right.
Value *Widener::widenDivision(Instruction &division) {
  if (match(division.getOperand(1), m_StrictlyPositive()))
    return widenOperation(division);
  if (division.getType()->getIntegerBitWidth() > 32)
    return nullptr;
  unsigned opcode = division.getOpcode();
  bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  IrValue a = term(vector(division.getOperand(0))), b = term(vector(division.getOperand(1)));
  auto toDouble = [&](Value *value) {
    return term(ir.CreateCast(isSigned ? Instruction::SIToFP : Instruction::UIToFP, value,
                              wideType(ir.getDoubleTy())));
  };
  IrValue quotient = term(ir.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI,
                                        toDouble(a) / toDouble(b), a.type()));
  return opcode == Instruction::SDiv || opcode == Instruction::UDiv ? quotient : a - quotient * b;
}

Value *Widener::widenIntrinsic(IntrinsicInst &call) {
  using namespace Intrinsic;
  ID id = call.getIntrinsicID();
  if ((id == fptosi_sat || id == fptoui_sat) && call.getType()->isIntegerTy(32) &&
      !call.getArgOperand(0)->getType()->isHalfTy()) {
    // The back end would take these one lane at a time.
    bool isSigned = id == fptosi_sat;
    IrValue value = term(vector(call.getArgOperand(0)));
    double low = isSigned ? -0x1p31 : 0, limit = isSigned ? 0x1p31 : 0x1p32;
    double high = value.type()->getScalarType()->isFloatTy() ? limit * (1 - 0x1p-24) : limit - 1;
    IrValue inRange = value.isNan().select(0, value);
    inRange = (inRange > low).select(inRange, low);
    inRange = (inRange < high).select(inRange, high);
    Type *wide = wideType(call.getType());
    IrValue result =
        term(ir.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, inRange, wide));
    return result | term(ir.CreateSExt(value >= limit, wide)) >> isSigned;
  }
  using I = Intrinsic::IndependentIntrinsics;
  constexpr ID vectorForms[] = {
      I::fma,      I::sqrt,       I::fabs,       I::copysign,   I::floor,      I::ceil,
      I::trunc,    I::rint,       I::nearbyint,  I::round,      I::roundeven,  I::abs,
      I::minimum,  I::maximum,    I::minimumnum, I::maximumnum, I::is_fpclass, I::smin,
      I::smax,     I::umin,       I::umax,       I::ctlz,       I::cttz,       I::ctpop,
      I::bswap,    I::bitreverse, I::fshl,       I::fshr,       I::sadd_sat,   I::uadd_sat,
      I::ssub_sat, I::usub_sat};
  if (!is_contained(vectorForms, id))
    return nullptr;
  SmallVector<Value *> arguments;
  for (auto [index, argument] : enumerate(call.args()))
    arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr) ? scalar(argument)
                                                                               : vector(argument));
  return ir.CreateIntrinsic(wideType(call.getType()), id, arguments);
}

Value *Widener::widenElementAccess(Instruction &access) {
  auto *index = dyn_cast<ConstantInt>(access.getOperand(access.getNumOperands() - 1));
  unsigned count = cast<FixedVectorType>(access.getOperand(0)->getType())->getNumElements();
  if (!index || index->uge(count))
    return nullptr;
  Value *whole = vector(access.getOperand(0));
  if (isa<ExtractElementInst>(access))
    return ir.CreateShuffleVector(whole, createStrideMask(index->getZExtValue(), count, width));
  Value *spread =
      ir.CreateShuffleVector(vector(access.getOperand(1)), createReplicatedMask(count, width));
  return ir.CreateShuffleVector(whole, spread, map_to_vector(seq(width * count), [&](unsigned i) {
                                  return int(index->equalsInt(i % count) ? width * count + i : i);
                                }));
}

Value *Widener::widenOperation(Instruction &instruction) {
  // These two take scalars beside vectors, which is what the back end makes the most of.
  auto operand = [&](Value *value) {
    bool mayStay = isa<GetElementPtrInst>(instruction) ||
                   (isa<SelectInst>(instruction) && !instruction.getType()->isIntegerTy(1) &&
                    value->getType()->isIntegerTy(1));
    return mayStay && !isVarying(value) ? scalar(value) : vector(value);
  };
  auto *wide = cast<Instruction>(copyWith(instruction, operand));
  wide->mutateType(wideType(instruction.getType()));
  return wide;
}

Value *Widener::emit(Instruction &instruction) {
  if (isCollective(instruction))
    return widenCollective(cast<CallInst>(instruction));
  if (!isVarying(&instruction))
    return any_of(instruction.operands(), [&](Value *operand) { return isVarying(operand); })
               ? inFirstLane(&instruction)
               : copyWith(instruction, [&](Value *operand) { return scalar(operand); });

  auto isPlain = [](const Value *value) {
    return !value->getType()->isVectorTy() && !value->getType()->isBFloatTy();
  };
  Value *wide = nullptr;
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    return widenLoad(*load);
  if (auto *store = dyn_cast<StoreInst>(&instruction))
    return widenStore(*store);
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return widenAtomic(*update);
  if (auto *member = dyn_cast<ExtractValueInst>(&instruction))
    return ir.CreateExtractValue(vector(member->getAggregateOperand()), member->getIndices());
  if (isa<BitCastInst>(instruction))
    wide = widenOperation(instruction);
  else if (isa<ExtractElementInst, InsertElementInst>(instruction))
    wide = widenElementAccess(instruction);
  else if (!isPlain(&instruction) || !all_of(instruction.operands(), isPlain) ||
           instruction.getType()->isStructTy() || instruction.getOpcode() == Instruction::FRem)
    return replicate(instruction);
  else if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
    wide = widenIntrinsic(*call);
  else if (instruction.isIntDivRem())
    wide = widenDivision(instruction);
  else if (isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst,
               FreezeInst>(instruction))
    wide = widenOperation(instruction);
  return wide ? wide : replicate(instruction);
}

} // namespace warpcc::cpu::vector
