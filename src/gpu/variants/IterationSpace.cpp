// Threads that do not communicate may run in any order. Such a kernel is a loop body over a
// rectangular iteration space:
//
//   i = blockIdx.x * blockDim.x + threadIdx.x; if (i > 0 && i < n) f(i);   =>   f(x), 1 <= x < n
//
// `threadIdx` and `blockIdx` on their own are recomputed from the coordinate, and the dimensions are
// passed in, so the kernel sees the launch that the user wrote.
#include "gpu/variants/RangeAnalysis.h"
#include "gpu/variants/Transforms.h"
#include "passes/Effects.h"
#include "passes/Polynomial.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc {

using enum LaunchValue;

static bool mentionsSharedMemory(const Value *value) {
  const auto *constant = dyn_cast<Constant>(value);
  if (const auto *variable = dyn_cast_or_null<GlobalValue>(constant))
    return variable->getAddressSpace() == SharedSpace;
  return constant && any_of(constant->operand_values(), mentionsSharedMemory);
}

const char *findRemappingBlocker(Function &kernel) {
  Effects effects = computeEffects(kernel);
  if (includesAny(effects, Effects::Barrier | Effects::WarpCollective | Effects::Placement))
    return "its threads work together, or can tell where they run";
  if (includesAny(effects, Effects::InterThreadCommunication | Effects::Opaque))
    return "it may communicate through atomics, volatile memory or calls";
  for (Instruction &instruction : instructions(kernel)) {
    if (any_of(instruction.operand_values(), mentionsSharedMemory))
      return "it uses shared memory";
    if (isa<UnreachableInst>(instruction))
      return "it can trap";
  }
  return nullptr;
}

namespace {

/// `blockIdx * blockDim + threadIdx + offset`, where the block's size may be written as a number.
struct GlobalIndex {
  unsigned axis;
  int64_t offset;
  std::optional<int64_t> blockSize;
};

} // namespace

static std::optional<GlobalIndex> asGlobalIndex(const Polynomial &sum) {
  int64_t offset = sum.constantTerm();
  if (sum.terms.size() != 2U + (offset != 0))
    return std::nullopt;
  for (unsigned axis = 0; axis < 3; ++axis) {
    auto coefficientOf = [&](ArrayRef<LaunchValue> wanted) -> int64_t {
      for (const auto &[monomial, coefficient] : sum.terms)
        if (monomial.size() == wanted.size() && all_of(wanted, [&](LaunchValue value) {
              return any_of(monomial, [&](Factor factor) {
                return launchRegisterOf(factor.value) == LaunchRegister{value, axis};
              });
            }))
          return coefficient;
      return 0;
    };
    if (coefficientOf(ThreadIdx) != 1)
      continue;
    if (coefficientOf({BlockIdx, BlockDim}) == 1)
      return GlobalIndex{axis, offset};
    if (int64_t size = coefficientOf(BlockIdx); size >= 1 && size <= 1024)
      return GlobalIndex{axis, offset, size};
  }
  return std::nullopt;
}

static bool substituteCoordinates(VariantBuilder &variantBuilder) {
  Function &function = *variantBuilder.function;
  Polynomials polynomials(function.getDataLayout());
  SmallVector<std::pair<Instruction *, GlobalIndex>> indices;
  for (Instruction &instruction : instructions(function))
    if (isa<BinaryOperator>(instruction) &&
        (instruction.getType()->isIntegerTy(32) || instruction.getType()->isIntegerTy(64)))
      if (std::optional<GlobalIndex> index =
              asGlobalIndex(polynomials.of(&instruction, Extension::None)))
        indices.emplace_back(&instruction, *index);

  IRBuilder<> builder(&function.front().front());
  std::array<Value *, 3> coordinates;
  std::array<std::optional<int64_t>, 3> blockSizes;
  for (unsigned axis = 0; axis < 3; ++axis)
    coordinates[axis] = variantBuilder.coordinate(builder, axis);
  SmallVector<WeakTrackingVH> replaced;
  for (auto [instruction, index] : indices) {
    if (index.blockSize) {
      std::optional<int64_t> &size = blockSizes[index.axis];
      if (size = size.value_or(*index.blockSize); size != index.blockSize)
        continue;
      variantBuilder.requireAtLeast(variantBuilder.block[index.axis], *size,
                                    "the block is not the size that the kernel indexes by");
      variantBuilder.requireAtMost(variantBuilder.block[index.axis], *size,
                                   "the block is not the size that the kernel indexes by");
    }
    if (index.offset < -INT16_MAX || index.offset > INT16_MAX)
      continue;
    IRBuilder<> here(instruction);
    Type *type = instruction->getType();
    instruction->replaceAllUsesWith(
        here.CreateNSWAdd(here.CreateZExt(coordinates[index.axis], type),
                          ConstantInt::getSigned(type, index.offset)));
    replaced.push_back(instruction);
  }
  RecursivelyDeleteTriviallyDeadInstructions(replaced);

  bool seesBlocks = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    std::optional<LaunchRegister> read = launchRegisterOf(&instruction);
    if (!read)
      continue;
    builder.SetInsertPoint(&instruction);
    auto [value, axis] = *read;
    seesBlocks |= value == ThreadIdx || value == BlockIdx;
    Value *result = variantBuilder.argument(builder, value == GridDim ? variantBuilder.grid[axis]
                                                                      : variantBuilder.block[axis]);
    if (auto *call = dyn_cast<CallInst>(result))
      call->addRangeRetAttr(ConstantRange(APInt(32, 1), APInt(32, INT32_MAX)));
    if (value == BlockIdx)
      result = builder.CreateUDiv(coordinates[axis], result);
    if (value == ThreadIdx)
      result = builder.CreateURem(coordinates[axis], result);
    // A narrow block's warp spans rows, which the kernel may have laid side by side in memory.
    if (value == ThreadIdx && axis == 0)
      variantBuilder.requireAtLeast(variantBuilder.block[0], warpSize,
                                    "the block is narrower than a warp");
    instruction.replaceAllUsesWith(result);
    instruction.eraseFromParent();
  }
  return seesBlocks;
}

/// Folds `coordinate + uniform < uniform`, or a similar comparison, into the bounds of the iteration space.
static bool narrowIterationSpace(VariantBuilder &variantBuilder, RangeAnalysis &ranges,
                                 const Relation &test) {
  Value *index = test.left, *left, *right;
  std::optional<LaunchExpr> limit = ranges.uniform(test.right),
                            offset = variantBuilder.exprPool.constant(0);
  if (match(index, m_Add(m_Value(left), m_Value(right)))) {
    if (!ranges.uniform(right))
      std::swap(left, right);
    index = left;
    offset = ranges.uniform(right);
  }
  match(index, m_ZExtOrSExt(m_Value(index)));
  std::optional<unsigned> axis = VariantBuilder::findCoordinateAxis(index);
  CmpInst::Predicate predicate = test.predicate;
  if (predicate == CmpInst::ICMP_NE && limit && limit->asConstant() == 0 && offset &&
      offset->asConstant() == 0)
    predicate = CmpInst::ICMP_SGT;
  bool isUpper = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate),
       isUnsigned = CmpInst::isUnsigned(predicate);
  if (!axis || !limit || !offset || ICmpInst::isEquality(predicate) ||
      (isUnsigned && !isUpper && offset->asConstant() != 0))
    return false;

  constexpr StringLiteral failure = "a bound is negative or too large";
  if (offset->asConstant() != 0) {
    variantBuilder.requireAtMost(variantBuilder.end[*axis] + *offset, INT32_MAX, failure);
    variantBuilder.requireAtLeast(*offset, -INT32_MAX, failure);
  }
  if (isUnsigned)
    variantBuilder.requireAtLeast(*limit, 0, failure);
  LaunchExpr edge = *limit - *offset + int64_t(isUpper != CmpInst::isStrictPredicate(predicate));
  variantBuilder.requireAtMost(edge, INT64_MAX - 1, failure); // It is unknown if that overflowed.
  if (isUpper)
    variantBuilder.end[*axis] = variantBuilder.end[*axis].min(edge);
  if (!isUpper || isUnsigned)
    variantBuilder.first[*axis] = variantBuilder.first[*axis].max(isUpper ? *offset * -1 : edge);
  return true;
}

static bool onlyReturns(BasicBlock *block) {
  auto *branch = dyn_cast<BranchInst>(&block->front());
  return isa<ReturnInst>(branch && branch->isUnconditional() ? branch->getSuccessor(0)->front()
                                                             : block->front());
}

/// Follows the early exits at the top of the kernel.
static void computeIterationSpace(VariantBuilder &variantBuilder) {
  RangeAnalysis ranges(variantBuilder);
  SmallVector<Relation> tests, absorbed;
  for (BasicBlock *block = &variantBuilder.function->front();
       none_of(*block, [](Instruction &i) { return i.mayHaveSideEffects(); });) {
    auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch)
      break;
    bool staysIfTrue = !onlyReturns(branch->getSuccessor(0));
    if (branch->isConditional() && staysIfTrue != onlyReturns(branch->getSuccessor(1)))
      break;
    if (branch->isConditional())
      collectComparisons(branch->getCondition(), staysIfTrue, tests);
    block = branch->getSuccessor(branch->isConditional() && !staysIfTrue);
    if (!block->getSinglePredecessor())
      break;
  }
  for (const Relation &test : tests)
    if (narrowIterationSpace(variantBuilder, ranges, test))
      absorbed.push_back(test);
  for (const Relation &test : absorbed)
    test.instruction->replaceAllUsesWith(
        ConstantInt::getBool(test.instruction->getType(), test.outcome));
}

bool rewriteOverIterationSpace(VariantBuilder &variantBuilder) {
  for (LaunchExpr end : variantBuilder.end)
    variantBuilder.requireAtMost(end, maxCoordinateCount,
                                 "the grid has too many threads along one axis");
  bool seesBlocks = false;
  variantBuilder.transform(
      "coordinates", [&] { return seesBlocks = substituteCoordinates(variantBuilder), true; },
      "early-cse");
  variantBuilder.transform(
      "find-box", [&] { return computeIterationSpace(variantBuilder), true; },
      "instsimplify,simplifycfg,adce");

  // Along an axis that the kernel never reads, threads are duplicates; only atomics can count them.
  if (includesAny(computeEffects(*variantBuilder.function), Effects::UnusedResultAtomic))
    return seesBlocks;
  for (unsigned axis = 0; axis < 3; ++axis)
    if (none_of(instructions(*variantBuilder.function),
                [&](Instruction &i) { return VariantBuilder::findCoordinateAxis(&i) == axis; }))
      variantBuilder.end[axis] = variantBuilder.end[axis].min(variantBuilder.first[axis] + 1);
  return seesBlocks;
}

bool dropGridStrideLoops(VariantBuilder &variantBuilder) {
  auto drop = [&] {
    RangeAnalysis ranges(variantBuilder);
    for (Loop *loop : variantBuilder.analysis<LoopAnalysis>())
      for (PHINode &phi : loop->getHeader()->phis()) {
        std::optional<InductionVariable> counter = findInductionVariable(phi, *loop);
        if (!counter || !counter->test || !ICmpInst::isLT(counter->test->predicate) ||
            !match(counter->start, m_ZExtOrSExtOrSelf(m_Value(counter->start))) ||
            !VariantBuilder::findCoordinateAxis(counter->start))
          continue;
        std::optional<LaunchExpr> step = ranges.uniform(counter->step),
                                  limit = ranges.uniform(counter->test->right);
        if (!step || !limit || step->asConstant())
          continue;
        constexpr StringLiteral failure = "each thread has several elements";
        if (CmpInst::isUnsigned(counter->test->predicate))
          variantBuilder.requireAtLeast(*limit, 0, failure);
        variantBuilder.requireLessOrEqual(*limit, *step, failure);
        variantBuilder.requireAtMost(
            *step + variantBuilder.end[*VariantBuilder::findCoordinateAxis(counter->start)],
            INT32_MAX, failure);
        ICmpInst *test = counter->test->instruction;
        test->replaceAllUsesWith(ConstantInt::getBool(test->getType(), !counter->test->outcome));
        return true;
      }
    return false;
  };
  bool dropped = false;
  while (variantBuilder.transform("drop-grid-stride", drop, "simplifycfg,instsimplify,adce"))
    dropped = true;
  return dropped;
}

} // namespace warpcc
