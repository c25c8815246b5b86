// Values as functions of the lane. Most addresses go up by a constant from one lane to the next, but
// only if an index does not wrap around or cross the end of a row within the SIMD group. Unless the code
// itself promises that, it is left to a scalar test at run time, so no guess can make a result wrong.
#include "cpu/vector/Widener.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc::cpu::vector {

constexpr int64_t maxStride = 1 << 20;

bool isIndexArithmetic(const Value *value) {
  return value->getType()->isIntOrPtrTy() &&
         isa<BinaryOperator, GetElementPtrInst, TruncInst, ZExtInst, SExtInst, PtrToIntInst,
             IntToPtrInst, AddrSpaceCastInst, SelectInst, MinMaxIntrinsic>(value);
}

/// An idle lane's value may break the promises that the thread's own code makes.
static Value *withoutPromises(Value *value) {
  cast<Instruction>(value)->dropPoisonGeneratingAnnotations();
  return value;
}

Value *Widener::inFirstLane(Value *value) {
  if (value == simdGroup.function->getArg(Lanes))
    return ir.getInt32(0);
  return withoutPromises(copyWith(*cast<Instruction>(value), [&](Value *operand) {
    return isVarying(operand) ? inFirstLane(operand) : scalar(operand);
  }));
}

Value *Widener::doesNotWrap(const AffineValue &progression, bool isSigned) {
  unsigned bits = progression.first->getType()->getIntegerBitWidth();
  int64_t span = progression.stride * (width - 1);
  if (span == 0)
    return ir.getTrue();
  if (bits > 64 || !isIntN(bits, span))
    return ir.getFalse();
  APInt low = isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
  IrValue first = term(progression.first);
  return span > 0 ? ~term(ir.getInt(low - 1 - span)).less(first, isSigned)
                  : ~first.less(term(ir.getInt(low - span)), isSigned);
}

/// Within one multiple of the divisor the quotient stands still, and the remainder moves.
std::optional<Widener::AffineValue>
Widener::divideProgression(Instruction &step, const AffineValue &dividend, Value *divisor) {
  unsigned opcode = step.getOpcode();
  int64_t span = dividend.stride * (width - 1);
  auto *constant = dyn_cast<ConstantInt>(divisor);
  if (span < 0 || !isUIntN(step.getType()->getIntegerBitWidth() - 1, span) ||
      (constant && !constant->uge(span + 1)))
    return std::nullopt;
  IrValue first = term(dividend.first), by = term(divisor), remainder = first % by;
  IrValue holds = by - remainder > span;
  if (!constant || !constant->getValue().isPowerOf2())
    holds = holds & term(doesNotWrap(dividend, false));
  if (opcode == Instruction::SDiv || opcode == Instruction::SRem || opcode == Instruction::AShr)
    holds = holds & ~(first | by | (first + span)).isNegative();
  if (opcode == Instruction::URem || opcode == Instruction::SRem || opcode == Instruction::And)
    return AffineValue{remainder, dividend.stride, holds};
  return AffineValue{first / by, 0, holds};
}

/// The result's `holds` leaves out those of the operands.
std::optional<Widener::AffineValue> Widener::advanceProgression(Instruction &step,
                                                                ArrayRef<AffineValue> operands) {
  auto sameStep = [&](int64_t stride, Value *holds) {
    unsigned index = 0;
    Value *first = copyWith(step, [&](Value *) { return operands[index++].first; });
    return AffineValue{withoutPromises(first), stride, holds};
  };
  const AffineValue &a = operands[0], &b = operands[operands.size() > 1];
  Value *always = ir.getTrue();
  const APInt *constant = nullptr;
  bool byConstant = operands.size() > 1 && match(step.getOperand(1), m_APInt(constant));
  if (step.isIntDivRem())
    return isVarying(step.getOperand(1)) ? std::nullopt : divideProgression(step, a, b.first);
  if (match(&step, m_AddLike(m_Value(), m_Value())))
    return AffineValue{term(a.first) + term(b.first), a.stride + b.stride, always};
  if (all_of(operands, [](const AffineValue &each) { return each.stride == 0; }))
    return sameStep(0, always);

  if (auto *bound = dyn_cast<MinMaxIntrinsic>(&step); bound && (a.stride == 0 || b.stride == 0)) {
    const AffineValue &moving = a.stride ? a : b;
    auto isKept = [&](IrValue value) {
      return value.apply(bound->getIntrinsicID(), term((a.stride ? b : a).first)) == value;
    };
    IrValue first = term(moving.first);
    return AffineValue{first, moving.stride,
                       isKept(first) & isKept(first + moving.stride * (width - 1)) &
                           term(doesNotWrap(moving, bound->isSigned()))};
  }
  switch (step.getOpcode()) {
  case Instruction::Sub:
    return sameStep(a.stride - b.stride, always);
  case Instruction::Mul:
    if (byConstant && constant->isSignedIntN(32))
      return sameStep(a.stride * constant->getSExtValue(), always);
    break;
  case Instruction::Shl:
    if (byConstant && constant->ult(32))
      return sameStep(a.stride << constant->getZExtValue(), always);
    break;
  case Instruction::Xor:
    if (byConstant && constant->isAllOnes())
      return sameStep(-a.stride, always);
    break;
  case Instruction::And:
    if (byConstant && constant->isMask() && !constant->isAllOnes())
      return divideProgression(step, a, ir.getInt(*constant + 1));
    break;
  case Instruction::LShr:
  case Instruction::AShr:
    if (byConstant && constant->ult(constant->getBitWidth()))
      return divideProgression(
          step, a,
          ir.getInt(APInt::getOneBitSet(constant->getBitWidth(), constant->getZExtValue())));
    break;
  case Instruction::Select:
    if (!isVarying(step.getOperand(0)) && b.stride == operands[2].stride)
      return sameStep(b.stride, always);
    break;
  case Instruction::IntToPtr:
    return sameStep(a.stride, a.first->getType()->isIntegerTy(64) ? always : doesNotWrap(a, false));
  case Instruction::PtrToInt:
    return step.getType()->getIntegerBitWidth() > 64 ? std::nullopt
                                                     : std::optional(sameStep(a.stride, always));
  case Instruction::Trunc:
  case Instruction::AddrSpaceCast:
    return sameStep(a.stride, always);
  case Instruction::GetElementPtr: {
    int64_t stride = a.stride;
    gep_type_iterator type = gep_type_begin(step);
    for (const AffineValue &index : operands.drop_front()) {
      if (index.stride != 0) {
        uint64_t size = type.getSequentialElementStride(layout);
        if (!index.first->getType()->isIntegerTy(64) || size > maxStride)
          return std::nullopt;
        stride += index.stride * int64_t(size);
      }
      ++type;
    }
    return sameStep(stride, always);
  }
  default:
    break;
  }
  return std::nullopt;
}

std::optional<Widener::AffineValue> Widener::progressionOf(Value *value, unsigned depth) {
  if (!isVarying(value))
    return AffineValue{scalar(value), 0, ir.getTrue()};
  if (value == simdGroup.function->getArg(Lanes))
    return AffineValue{ir.getInt32(0), 1, ir.getTrue()};
  if (depth > maxFormulaDepth || !isIndexArithmetic(value))
    return std::nullopt;
  if (isa<ZExtInst, SExtInst>(value))
    return extendedProgressionOf(value, value->getType(), true, depth);
  SmallVector<AffineValue, 3> operands;
  for (Value *operand : cast<Instruction>(value)->operands()) {
    std::optional<AffineValue> known = progressionOf(operand, depth + 1);
    if (!known)
      return std::nullopt;
    operands.push_back(*known);
  }
  std::optional<AffineValue> result = advanceProgression(*cast<Instruction>(value), operands);
  if (!result || std::abs(result->stride) > maxStride)
    return std::nullopt;
  if (!isa<ConstantInt>(result->holds))
    result->holds = ir.CreateFreeze(result->holds);
  for (const AffineValue &operand : operands)
    result->holds = both(operand.holds, result->holds);
  return result;
}

Value *Widener::both(Value *a, Value *b) {
  return a == ir.getTrue() ? b : b == ir.getTrue() ? a : ir.CreateAnd(a, b);
}

/// Whether the operation gives the same number if its operands are first made wider.
static bool cannotWrap(const Value *value, bool isSigned) {
  if (const auto *step = dyn_cast<OverflowingBinaryOperator>(value))
    return isSigned ? step->hasNoSignedWrap() : step->hasNoUnsignedWrap();
  return match(value, m_DisjointOr(m_Value(), m_Value()));
}

/// The progression of `value` extended to `type`. Steps that cannot wrap are taken in that type, and
/// need no test.
std::optional<Widener::AffineValue> Widener::extendedProgressionOf(Value *value, Type *type,
                                                                   bool isSigned, unsigned depth) {
  auto operand = [&](unsigned index, bool asSigned) {
    return extendedProgressionOf(cast<User>(value)->getOperand(index), type, asSigned, depth + 1);
  };
  if (isVarying(value) && isa<Instruction>(value) && depth <= maxFormulaDepth) {
    auto &step = *cast<Instruction>(value);
    if (isa<ZExtInst>(step))
      return operand(0, step.hasNonNeg() && cannotWrap(step.getOperand(0), true));
    if (isa<SExtInst>(step) && isSigned)
      return operand(0, true);
    if (isa<BinaryOperator>(step) && cannotWrap(&step, isSigned)) {
      std::optional<AffineValue> a = operand(0, isSigned), b = operand(1, isSigned);
      if (!a || !b)
        return std::nullopt;
      IrValue x = term(a->first), y = term(b->first);
      Value *holds = both(a->holds, b->holds);
      if (step.getOpcode() == Instruction::Sub)
        return AffineValue{x - y, a->stride - b->stride, holds};
      if (match(&step, m_AddLike(m_Value(), m_Value())))
        return AffineValue{x + y, a->stride + b->stride, holds};
      auto *constant = dyn_cast<ConstantInt>(b->first);
      if (constant && b->stride == 0 && constant->getValue().isSignedIntN(32)) {
        int64_t factor = constant->getSExtValue();
        if (step.getOpcode() == Instruction::Shl)
          factor = int64_t{1} << std::min<uint64_t>(factor, 32);
        if (factor <= maxStride && std::abs(a->stride * factor) <= maxStride)
          return AffineValue{x * factor, a->stride * factor, holds};
      }
    }
  }
  std::optional<AffineValue> narrow = progressionOf(value, depth);
  if (!narrow)
    return std::nullopt;
  Value *fits = doesNotWrap(*narrow, isSigned);
  return AffineValue{ir.CreateIntCast(narrow->first, type, isSigned), narrow->stride,
                     both(narrow->holds, isa<ConstantInt>(fits) ? fits : ir.CreateFreeze(fits))};
}

IrValue firstLanes(IrValue count, unsigned width) {
  IrValue inRange = count.max(0, true).min(width, true).resize(64);
  IrValue lanes = (inRange.like(1) << inRange) - 1;
  return width < 64 ? lanes.resize(width) : (inRange == 64).select(-1, lanes);
}

/// The lanes in which a condition holds, if they follow from bounds on values that count lanes.
Value *Widener::scalarMaskOf(Value *condition, unsigned depth) {
  Value *a = nullptr, *b = nullptr;
  if (!isVarying(condition))
    return ir.CreateSExt(ir.CreateFreeze(scalar(condition)), mask->getType());
  if (depth < maxFormulaDepth / 2 && match(condition, m_LogicalOp(m_Value(a), m_Value(b)))) {
    Value *first = scalarMaskOf(a, depth + 1), *second = scalarMaskOf(b, depth + 1);
    if (!first || !second)
      return nullptr;
    return match(condition, m_LogicalAnd()) ? ir.CreateAnd(first, second)
                                            : ir.CreateOr(first, second);
  }
  auto *test = dyn_cast<ICmpInst>(condition);
  Type *type = test ? test->getOperand(0)->getType() : nullptr;
  if (!test || !type->isIntegerTy() || type->getIntegerBitWidth() > 64)
    return nullptr;
  auto side = [&](unsigned index) {
    return extendedProgressionOf(test->getOperand(index),
                                 ir.getIntNTy(type->isIntegerTy(64) ? 128 : 64),
                                 !test->isUnsigned(), 0);
  };
  std::optional<AffineValue> left = side(0), right = side(1);
  if (!left || !right || both(left->holds, right->holds) != ir.getTrue() ||
      std::abs(left->stride - right->stride) != 1)
    return nullptr;
  CmpInst::Predicate predicate = test->getPredicate();
  if (left->stride < right->stride) {
    std::swap(left, right);
    predicate = ICmpInst::getSwappedPredicate(predicate);
  }
  IrValue gap = term(right->first) - term(left->first);
  IrValue below = firstLanes(gap, width), upTo = firstLanes(gap + 1, width);
  IrValue lanes = ICmpInst::isEquality(predicate)                          ? below ^ upTo
                  : ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate) ? below
                                                                           : upTo;
  bool isOpposite =
      predicate == CmpInst::ICMP_NE || ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate);
  return ir.CreateFreeze(isOpposite ? ~lanes : lanes);
}

} // namespace warpcc::cpu::vector
