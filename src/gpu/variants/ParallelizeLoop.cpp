// A thread that fills a row, or strides over an array, does in turn what many could do at once. If
// its iterations are independent, each becomes a thread, along an axis that the kernel does not use:
//
//   for (j = start; j < n; j += step) f(x, j);   =>   j = start + y * step; if (j < n) f(x, j);
//
// The user's threads do not race, so only the iterations of one thread need comparing. With the
// pointers separate, that leaves the accesses through each pointer that is written. Every new thread
// repeats the code before the loop, and the first alone does its stores.
#include "gpu/variants/RangeAnalysis.h"
#include "gpu/variants/Transforms.h"
#include "passes/AliasScopes.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc {
namespace {

constexpr StringLiteral mayMeet = "the loop's iterations may write the same place";

/// An access to `size` bytes at `origin + stride * counter`.
struct StridedAccess {
  Polynomial origin, stride;
  int64_t size;
};

class Splitter {
public:
  Splitter(VariantBuilder &variantBuilder, Loop &loop, const InductionVariable &counter)
      : variantBuilder(variantBuilder), loop(loop), counter(counter), ranges(variantBuilder),
        polynomials(variantBuilder.function->getDataLayout()) {}

  bool run(unsigned axis) {
    if (!findBounds() || !findAccesses() ||
        !all_of(byPointer, [&](auto &group) { return areIndependent(group.second); }))
      return false;
    LaunchExpr extent = variantBuilder.end[axis] - variantBuilder.first[axis];
    variantBuilder.requireAtLeast(extent, 1, "the grid has no axis to spare");
    variantBuilder.requireAtMost(extent, 1, "the grid has no axis to spare");
    variantBuilder.first[axis] = variantBuilder.exprPool.constant(0);
    variantBuilder.end[axis] =
        (limit - (start.isUniform ? start.bounds : variantBuilder.first[axis]))
            .divideCeil(step)
            .max(1);
    rewrite(axis);
    return true;
  }

private:
  bool findBounds() {
    std::optional<LaunchExpr> stride = ranges.uniform(counter.step),
                              end = ranges.uniform(counter.test->right);
    CmpInst::Predicate predicate = counter.test->predicate;
    auto *next = cast<Instruction>(counter.test->left);
    // A counter that began beyond its limit would overflow.
    bool meetsLimit = predicate == CmpInst::ICMP_NE && stride && stride->asConstant() == 1 &&
                      (next->hasNoSignedWrap() || next->hasNoUnsignedWrap());
    start = ranges.of(counter.start, loop.getLoopPreheader());
    if (!stride || !end || !start.isDerived ||
        !(ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate) || meetsLimit))
      return false;
    step = *stride;
    limit = *end + int64_t(ICmpInst::isLE(predicate));
    constexpr StringLiteral failure = "the loop's counter may be negative or too large";
    variantBuilder.requireAtLeast(start.bounds.min(*end), 0, failure);
    variantBuilder.requireAtLeast(step, 1, failure);
    variantBuilder.requireAtMost(start.bounds + limit + step, maxCoordinateCount, failure);
    return true;
  }

  bool findAccesses() {
    for (Instruction &instruction : instructions(*variantBuilder.function)) {
      if (isa<AllocaInst>(instruction))
        return false;
      Use *address = addressOperand(instruction);
      if (!address || instruction.hasMetadata(LLVMContext::MD_invariant_load) ||
          address->get()->getType()->getPointerAddressSpace() == ConstantSpace)
        continue;
      auto roots = getBaseObjects(*address);
      if (auto *parameter = dyn_cast<Argument>(roots.front());
          roots.size() == 1 && parameter && parameter->hasByValAttr())
        continue;
      std::optional<LaunchExpr> pointer = ranges.uniform(const_cast<Value *>(roots.front()));
      if (roots.size() != 1 || !pointer)
        return false;
      if (!loop.contains(&instruction)) {
        if (!isa<StoreInst>(instruction) ||
            isPotentiallyReachable(loop.getHeader(), instruction.getParent()))
          return false;
        earlyStores.push_back(&instruction);
      }
      byPointer[pointer->index].push_back(&instruction);
    }
    return true;
  }

  /// A store before the loop has no stride.
  std::optional<StridedAccess> walkOf(Instruction &access, Value *&commonBase) {
    auto [base, offset] = polynomials.decomposeAddress(*addressOperand(access));
    if (!loop.isLoopInvariant(base) || (commonBase && commonBase != base))
      return std::nullopt;
    commonBase = base;
    StridedAccess walk = {
        .size = int64_t(access.getDataLayout().getTypeStoreSize(accessedType(access)))};
    for (const auto &[monomial, coefficient] : offset.terms) {
      Polynomial term(coefficient);
      bool counts = false;
      for (const Factor &factor : monomial)
        if (loop.isLoopInvariant(factor.value))
          term = term * Polynomial(factor);
        else if (factor.value != counter.phi || std::exchange(counts, true))
          return std::nullopt;
      Polynomial &part = counts ? walk.stride : walk.origin;
      part = part + term;
    }
    return walk;
  }

  bool areIndependent(ArrayRef<Instruction *> accesses) {
    if (none_of(accesses, [&](Instruction *access) { return loop.contains(access); }))
      return true;
    SmallVector<StridedAccess> walks;
    Value *base = nullptr;
    for (Instruction *access : accesses) {
      std::optional<StridedAccess> walk = walkOf(*access, base);
      if (!walk || (loop.contains(access) && walk->stride.terms.empty()))
        return false;
      walks.push_back(std::move(*walk));
    }
    return moveTogether(walks) || fanOut(walks, 0) || fanOut(walks, 1);
  }

  /// Each iteration keeps to one element, such as a struct.
  bool moveTogether(ArrayRef<StridedAccess> walks) {
    int64_t low = 0, high = 0;
    for (const StridedAccess &walk : walks) {
      std::optional<int64_t> distance = (walk.origin - walks.front().origin).asConstant();
      if (!distance || !isInt<32>(*distance) || walk.stride != walks.front().stride)
        return false;
      low = std::min(low, *distance);
      high = std::max(high, *distance + walk.size);
    }
    std::optional<LaunchExpr> stride = ranges.uniform(walks.front().stride);
    if (stride)
      variantBuilder.requireAtLeast(*stride * step, high - low, mayMeet);
    return stride.has_value();
  }

  /// As when a symmetric matrix is filled, one walk goes along a row and another down a column. They
  /// share only the element where the counter is `back` short of its start, and stores before the loop
  /// may go there too. The row must end before the column's next element.
  bool fanOut(ArrayRef<StridedAccess> walks, int64_t back) {
    Polynomial corner = polynomials.of(counter.start, Extension::Sign) - Polynomial(back);
    auto atCorner = [&](const StridedAccess &walk) { return walk.origin + walk.stride * corner; };
    int64_t size = walks.front().size;
    std::optional<Polynomial> column;
    for (const StridedAccess &walk : walks) {
      if (atCorner(walk) != atCorner(walks.front()) || walk.size != size)
        return false;
      if (!walk.stride.terms.empty() && walk.stride != Polynomial(size) &&
          std::exchange(column, walk.stride).value_or(walk.stride) != walk.stride)
        return false;
    }
    std::optional<LaunchExpr> pitch = column ? ranges.uniform(*column) : std::nullopt;
    if (pitch)
      variantBuilder.requireLessOrEqual((limit - start.bounds + back).max(1) * size, *pitch,
                                        mayMeet);
    return pitch || !column;
  }

  void rewrite(unsigned axis) {
    Function &function = *variantBuilder.function;
    BasicBlock *before = loop.getLoopPreheader(), *header = loop.getHeader();
    IRBuilder<> builder(&function.front().front());
    Value *iteration = variantBuilder.coordinate(builder, axis),
          *isFirst = builder.CreateIsNull(iteration);

    builder.SetInsertPoint(before->getTerminator());
    Value *distance = builder.CreateMul(builder.CreateZExt(iteration, counter.phi->getType()),
                                        counter.step, "", true, true);
    Value *index = builder.CreateAdd(counter.start, distance, "", true, true);
    if (!start.isUniform) {
      auto *idle = BasicBlock::Create(function.getContext(), "", &function);
      IRBuilder<>(idle).CreateRetVoid();
      Value *end = builder.CreateZExt(variantBuilder.argument(builder, limit), index->getType());
      builder.CreateCondBr(builder.CreateOr(isFirst, builder.CreateICmpSLT(index, end)), header,
                           idle);
      before->getTerminator()->eraseFromParent();
    }
    counter.phi->replaceAllUsesWith(index);
    auto *repeat = cast<BranchInst>(loop.getLoopLatch()->getTerminator());
    repeat->setCondition(builder.getInt1(repeat->getSuccessor(0) != header));
    for (Instruction *store : earlyStores)
      store->moveBefore(SplitBlockAndInsertIfThen(isFirst, store, false)->getIterator());
  }

  VariantBuilder &variantBuilder;
  Loop &loop;
  const InductionVariable &counter;
  RangeAnalysis ranges;
  Polynomials polynomials;
  RangeAnalysis::Range start;
  LaunchExpr step, limit;
  MapVector<unsigned, SmallVector<Instruction *>> byPointer;
  SmallVector<Instruction *> earlyStores;
};

bool splitIterations(VariantBuilder &variantBuilder, unsigned axis) {
  LoopInfo &loops = variantBuilder.analysis<LoopAnalysis>();
  Loop *loop = hasSingleElement(loops) ? *loops.begin() : nullptr;
  if (!loop || !loop->getLoopPreheader() || !hasSingleElement(loop->getHeader()->phis()) ||
      loop->getExitingBlock() != loop->getLoopLatch())
    return false;
  std::optional<InductionVariable> counter =
      findInductionVariable(*loop->getHeader()->phis().begin(), *loop);
  return counter && counter->test && counter->phi->getType()->getIntegerBitWidth() >= 32 &&
         counter->isOnlyExit && Splitter(variantBuilder, *loop, *counter).run(axis);
}

} // namespace

bool parallelizeLoop(VariantBuilder &variantBuilder, unsigned axis) {
  variantBuilder.passes.run(*variantBuilder.function, "loop-simplify");
  return variantBuilder.transform(
      "split-loop", [&] { return splitIterations(variantBuilder, axis); },
      "simplifycfg,instsimplify,adce");
}

} // namespace warpcc
