#include "gpu/variants/RangeAnalysis.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc {

using launch::Op;

void collectComparisons(Value *condition, bool outcome, SmallVectorImpl<Relation> &found) {
  Value *left, *right;
  if (outcome ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    collectComparisons(left, outcome, found);
    collectComparisons(right, outcome, found);
  } else if (match(condition, m_Not(m_Value(left)))) {
    collectComparisons(left, !outcome, found);
  } else if (auto *compare = dyn_cast<ICmpInst>(condition);
             compare && compare->getOperand(0)->getType()->isIntegerTy()) {
    CmpInst::Predicate predicate =
        outcome ? compare->getPredicate() : compare->getInversePredicate();
    left = compare->getOperand(0);
    right = compare->getOperand(1);
    found.push_back({predicate, left, right, compare, outcome});
    found.push_back({CmpInst::getSwappedPredicate(predicate), right, left, compare, outcome});
  }
}

std::optional<InductionVariable> findInductionVariable(PHINode &phi, const Loop &loop) {
  BasicBlock *latch = loop.getLoopLatch(), *before = loop.getLoopPredecessor();
  if (!latch || !before || phi.getParent() != loop.getHeader())
    return std::nullopt;
  Value *next = phi.getIncomingValueForBlock(latch), *step;
  if (!match(next, m_c_Add(m_Specific(&phi), m_Value(step))) || !loop.isLoopInvariant(step))
    return std::nullopt;
  InductionVariable counter = {&phi, phi.getIncomingValueForBlock(before), step};
  SmallVector<Relation> tests;
  auto *branch = dyn_cast<BranchInst>(latch->getTerminator());
  if (branch && branch->isConditional())
    collectComparisons(branch->getCondition(), branch->getSuccessor(0) == loop.getHeader(), tests);
  bool countsUp = match(next, m_NSWAdd(m_Value(), m_One()));
  for (Relation test : tests) {
    if (!loop.isLoopInvariant(test.right))
      continue;
    counter.isOnlyExit =
        loop.getExitingBlock() == latch && branch->getCondition() == test.instruction;
    if (countsUp && test.left == &phi &&
        (test.predicate == CmpInst::ICMP_SLT ||
         (test.predicate == CmpInst::ICMP_NE && counter.isOnlyExit))) {
      test.predicate = CmpInst::ICMP_SLE;
      test.left = next;
    }
    if (ICmpInst::isLT(test.predicate) && match(test.left, m_ZExtOrSExt(m_Specific(next))))
      test.left = next;
    if (test.left == next)
      counter.test = test;
  }
  return counter;
}

RangeAnalysis::RangeAnalysis(VariantBuilder &variantBuilder)
    : variantBuilder(variantBuilder), exprPool(variantBuilder.exprPool),
      layout(variantBuilder.function->getDataLayout()) {}

static unsigned widthOf(Value *value) {
  return value->getType()->isPointerTy() ? 64 : value->getType()->getScalarSizeInBits();
}

RangeAnalysis::Range RangeAnalysis::unknown(Value *value) {
  return {exprPool.anyInteger(std::clamp(widthOf(value), 1U, 64U))};
}

const SmallVector<Relation> &RangeAnalysis::getDominatingComparisons(BasicBlock *contextBlock) {
  auto [entry, isNew] = comparisons.try_emplace(contextBlock);
  DomTreeNode *node = isNew && contextBlock
                          ? variantBuilder.analysis<DominatorTreeAnalysis>()[contextBlock]
                          : nullptr;
  if (!node || !node->getIDom())
    return entry->second;
  BasicBlock *above = node->getIDom()->getBlock();
  entry->second = getDominatingComparisons(above);
  auto *branch = dyn_cast<BranchInst>(above->getTerminator());
  for (unsigned side = 0; branch && branch->isConditional() && side < 2; ++side)
    if (variantBuilder.analysis<DominatorTreeAnalysis>().dominates(
            BasicBlockEdge(above, branch->getSuccessor(side)), contextBlock))
      collectComparisons(branch->getCondition(), side == 0, entry->second);
  return entry->second;
}

LaunchExpr RangeAnalysis::narrowed(LaunchExpr bounds, CmpInst::Predicate predicate,
                                   LaunchExpr other, unsigned bits) {
  int64_t gap = CmpInst::isStrictPredicate(predicate);
  if (predicate == CmpInst::ICMP_SLT || predicate == CmpInst::ICMP_SLE)
    return bounds.apply(Op::AtMost, other - gap);
  if (predicate == CmpInst::ICMP_SGT || predicate == CmpInst::ICMP_SGE)
    return bounds.apply(Op::AtLeast, other + gap);
  if (predicate == CmpInst::ICMP_EQ)
    return bounds.apply(Op::AtMost, other).apply(Op::AtLeast, other);
  if (predicate != CmpInst::ICMP_ULT && predicate != CmpInst::ICMP_ULE)
    return bounds;
  // If `other` may be negative, this spans every integer and says nothing.
  LaunchExpr below = exprPool.constant(0).apply(Op::Span, other.asUnsigned(bits) - gap);
  below = below.apply(Op::Hull, other.min(0).asUnsigned(bits), bits);
  return bounds.apply(Op::AtMost, below).apply(Op::AtLeast, below);
}

RangeAnalysis::Range RangeAnalysis::of(Value *value, BasicBlock *contextBlock) {
  if (auto found = known.find({value, contextBlock}); found != known.end())
    return found->second;
  known[{value, contextBlock}] = unknown(value); // For a value that depends on itself.
  Range range = compute(value, contextBlock);
  if (!range.isUniform && widthOf(value) <= 64)
    for (const Relation &guardCondition : getDominatingComparisons(contextBlock))
      if (guardCondition.left == value)
        if (Range other = of(guardCondition.right, nullptr); other.isDerived)
          range.bounds =
              narrowed(range.bounds, guardCondition.predicate, other.bounds, widthOf(value));
  return known[{value, contextBlock}] = range;
}

std::optional<LaunchExpr> RangeAnalysis::uniform(Value *value) {
  Range range = of(value, nullptr);
  return range.isUniform ? std::optional(range.bounds) : std::nullopt;
}

std::optional<LaunchExpr> RangeAnalysis::uniform(const Polynomial &sum) {
  LaunchExpr total = exprPool.constant(0);
  for (const auto &[monomial, coefficient] : sum.terms) {
    LaunchExpr product = exprPool.constant(coefficient);
    for (const Factor &factor : monomial) {
      std::optional<LaunchExpr> value = uniform(factor.value);
      if (!value)
        return std::nullopt;
      product =
          product *
          (factor.extension == Extension::Zero ? value->asUnsigned(widthOf(factor.value)) : *value);
    }
    total = product + total;
  }
  return total;
}

RangeAnalysis::Range RangeAnalysis::compute(Value *value, BasicBlock *contextBlock) {
  unsigned bits = widthOf(value);
  auto point = [](LaunchExpr quantity) { return Range{quantity, true, true}; };
  auto below = [&](LaunchExpr first, LaunchExpr end) {
    return Range{first.apply(Op::Span, end - 1), false, true};
  };
  if (!value->getType()->isIntOrPtrTy() || !is_contained({8U, 16U, 32U, 64U}, bits))
    return unknown(value);
  if (auto *constant = dyn_cast<ConstantInt>(value))
    return point(exprPool.constant(constant->getSExtValue()));
  if (auto *parameter = dyn_cast<Argument>(value); parameter && !parameter->hasByValAttr())
    return point(exprPool.add({Op::Parameter, bits, parameter->getArgNo()}));
  if (auto *load = dyn_cast<LoadInst>(value)) {
    APInt offset(layout.getIndexTypeSizeInBits(load->getPointerOperandType()), 0);
    auto *holder = dyn_cast<Argument>(
        load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
    // `load-parameters` has given a private copy to any kernel that writes to the struct.
    if (holder && holder->hasByValAttr() && !offset.isNegative() &&
        offset.getZExtValue() + bits / 8 <= layout.getTypeStoreSize(holder->getParamByValType()))
      return point(
          exprPool.add({Op::Parameter, bits, holder->getArgNo(), 0, offset.getSExtValue()}));
  }
  if (std::optional<LaunchExpr> argument = variantBuilder.findGuardArgument(value))
    return point(argument->truncated(32));
  if (std::optional<unsigned> axis = VariantBuilder::findCoordinateAxis(value))
    return below(variantBuilder.first[*axis], variantBuilder.end[*axis]);
  if (std::optional<LaunchRegister> read = launchRegisterOf(value)) {
    using enum LaunchValue;
    LaunchExpr size =
        (read->value == ThreadIdx || read->value == BlockDim ? variantBuilder.block
                                                             : variantBuilder.grid)[read->axis];
    return read->value == BlockDim || read->value == GridDim ? point(size)
                                                             : below(exprPool.constant(0), size);
  }
  if (auto *gep = dyn_cast<GEPOperator>(value))
    return computeAddress(*gep, contextBlock);
  if (auto *phi = dyn_cast<PHINode>(value))
    return computePhi(*phi);
  auto *operation = dyn_cast<Instruction>(value);
  return operation ? computeOperation(*operation, contextBlock) : unknown(value);
}

RangeAnalysis::Range RangeAnalysis::computeOperation(Instruction &operation,
                                                     BasicBlock *contextBlock) {
  auto *extreme = dyn_cast<MinMaxIntrinsic>(&operation);
  bool isSelect = isa<SelectInst>(operation);
  if (!extreme && !isSelect &&
      !isa<BinaryOperator, SExtInst, ZExtInst, TruncInst, AddrSpaceCastInst>(operation))
    return unknown(&operation);
  unsigned bits = widthOf(&operation), sourceBits = widthOf(operation.getOperand(isSelect));
  Range left = of(operation.getOperand(isSelect), contextBlock);
  Range right =
      isa<CastInst>(operation) ? left : of(operation.getOperand(isSelect + 1), contextBlock);
  LaunchExpr a = left.bounds, b = right.bounds;
  auto exact = [&](LaunchExpr bounds) {
    return Range{bounds, left.isUniform && right.isUniform, left.isDerived && right.isDerived};
  };
  auto loose = [&](LaunchExpr bounds) {
    return Range{bounds, false, left.isDerived && right.isDerived};
  };
  // Adds zero, or else every integer.
  auto ifNotNegative = [&](LaunchExpr bounds) {
    return exact(bounds.apply(Op::Add, a.min(b).min(0).asUnsigned(64), bits));
  };
  std::optional<int64_t> constant = b.asConstant();
  auto power = [&] { return exprPool.constant(int64_t(1) << *constant); };
  bool isShift = constant >= 0 && constant < std::min(bits, 63U);

  if (extreme) {
    Op op = ICmpInst::isLT(extreme->getPredicate()) ? Op::Min : Op::Max;
    return extreme->isSigned() ? exact(a.apply(op, b)) : ifNotNegative(a.apply(op, b));
  }
  switch (operation.getOpcode()) {
  case Instruction::Select:
    return loose(a.apply(Op::Hull, b));
  case Instruction::SExt:
  case Instruction::AddrSpaceCast:
    return left;
  case Instruction::ZExt:
    return exact(a.asUnsigned(sourceBits));
  case Instruction::Trunc:
    return sourceBits <= 64 ? exact(a.truncated(bits)) : unknown(&operation);
  case Instruction::Or:
    return cast<PossiblyDisjointInst>(operation).isDisjoint() ? exact(a.apply(Op::Add, b, bits))
                                                              : unknown(&operation);
  case Instruction::Add:
    return exact(a.apply(Op::Add, b, bits));
  case Instruction::Sub:
    return exact(a.apply(Op::Subtract, b, bits));
  case Instruction::Xor:
    return constant == -1 ? exact(b.apply(Op::Subtract, a, bits)) : unknown(&operation);
  case Instruction::Mul:
    return exact(a.apply(Op::Multiply, b, bits));
  case Instruction::Shl:
    return isShift ? exact(a.apply(Op::Multiply, power(), bits)) : unknown(&operation);
  case Instruction::SDiv:
    return exact(a.apply(Op::Divide, b, bits));
  case Instruction::SRem:
    return exact(a.apply(Op::Remainder, b, bits));
  case Instruction::UDiv:
    return ifNotNegative(a.apply(Op::Divide, b, bits));
  case Instruction::URem:
    return ifNotNegative(a.apply(Op::Remainder, b, bits));
  case Instruction::LShr:
  case Instruction::AShr:
    return isShift ? ifNotNegative(a / power()) : unknown(&operation);
  case Instruction::And:
    return constant >= 0 ? Range{exprPool.constant(0)
                                     .apply(Op::Span, b)
                                     .apply(Op::AtMost, a.asUnsigned(bits)),
                                 false, true}
                         : unknown(&operation);
  default:
    return unknown(&operation);
  }
}

RangeAnalysis::Range RangeAnalysis::computePhi(PHINode &phi) {
  Loop *loop = variantBuilder.analysis<LoopAnalysis>().getLoopFor(phi.getParent());
  if (!loop || loop->getHeader() != phi.getParent()) {
    Range all = of(phi.getIncomingValue(0), phi.getIncomingBlock(0));
    for (Use &incoming : drop_begin(phi.incoming_values())) {
      Range one = of(incoming, phi.getIncomingBlock(incoming));
      all = {all.bounds.apply(Op::Hull, one.bounds), false, all.isDerived && one.isDerived};
    }
    return all;
  }
  std::optional<InductionVariable> counter = findInductionVariable(phi, *loop);
  if (!counter || !counter->test)
    return unknown(&phi);
  auto [predicate, next, limit, instruction, outcome] = *counter->test;
  BasicBlock *before = loop->getLoopPredecessor();
  Range start = of(counter->start, before), step = of(counter->step, before),
        bound = of(limit, before);
  std::optional<int64_t> stride = step.bounds.asConstant();
  bool cannotWrap = cast<Instruction>(next)->hasNoSignedWrap();
  // A counter that began beyond its limit would overflow, unless the loop has another way out.
  if (predicate == CmpInst::ICMP_NE && cannotWrap && counter->isOnlyExit &&
      (stride == 1 || stride == -1))
    predicate = stride == 1 ? CmpInst::ICMP_SLT : CmpInst::ICMP_SGT;

  // Later values pass the test. They also lie on the step's side of the start, unless the counter
  // could wrap or the step has the other sign.
  unsigned bits = widthOf(&phi);
  bool rises = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  LaunchExpr passing = narrowed(exprPool.anyInteger(bits), predicate, bound.bounds, bits);
  LaunchExpr all = start.bounds.apply(Op::Hull, passing);
  LaunchExpr onward = all.apply(rises ? Op::AtLeast : Op::AtMost, start.bounds);
  if (!cannotWrap)
    onward = onward.apply(Op::Hull, onward.apply(Op::Add, step.bounds, bits));
  // Adds zero if the step has the expected sign, and otherwise every integer.
  LaunchExpr forwardStep = rises ? step.bounds : step.bounds * -1;
  onward = onward.apply(Op::Add, forwardStep.min(0).asUnsigned(64), bits);
  return {all.apply(Op::AtLeast, onward).apply(Op::AtMost, onward), false,
          start.isDerived && step.isDerived && bound.isDerived};
}

RangeAnalysis::Range RangeAnalysis::computeAddress(GEPOperator &gep, BasicBlock *contextBlock) {
  SmallMapVector<Value *, APInt, 4> indices;
  APInt offset(64, 0);
  if (layout.getIndexTypeSizeInBits(gep.getType()) != 64 ||
      !gep.collectOffset(layout, 64, indices, offset))
    return unknown(&gep);
  Range address = of(gep.getPointerOperand(), contextBlock);
  address.bounds = address.bounds + offset.getSExtValue();
  for (auto &[index, scale] : indices) {
    Range range = of(index, contextBlock);
    address = {address.bounds + range.bounds * scale.getSExtValue(),
               address.isUniform && range.isUniform, address.isDerived && range.isDerived};
  }
  return address;
}

LaunchExpr RangeAnalysis::computeByteRange(Instruction &access) {
  LaunchExpr starts = of(*addressOperand(access), access.getParent()).bounds;
  int64_t size = layout.getTypeStoreSize(accessedType(access));
  return starts.apply(Op::Hull, starts + (size - 1));
}

std::optional<LaunchExpr> RangeAnalysis::computeMaxTripCount(const Loop &loop) {
  for (PHINode &phi : loop.getHeader()->phis())
    if (std::optional<InductionVariable> counter = findInductionVariable(phi, loop);
        counter && counter->test) {
      std::optional<LaunchExpr> limit = uniform(counter->test->right),
                                step = uniform(counter->step);
      if (limit && step && !(step->asConstant() && step->asConstant() < 0))
        return (*limit - uniform(counter->start).value_or(exprPool.constant(0))) / *step;
    }
  return std::nullopt;
}

} // namespace warpcc
