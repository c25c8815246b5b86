// A thread that walks a long row waits some 600 cycles for each load. With few threads on the GPU
// nothing hides that, so the loop is unrolled until its loads fill the registers, and they are all
// issued before the first is used. The arithmetic keeps its order.
//
// A load that steps through adjacent elements from an aligned start is aligned again in every
// iteration of the unrolled loop, so its copies can merge into 16-byte loads.
#include "gpu/variants/RangeAnalysis.h"
#include "gpu/variants/Transforms.h"
#include "passes/BatchLoads.h"
#include "passes/Effects.h"
#include "passes/Polynomial.h"
#include "passes/Unroller.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace warpcc {
namespace {

unsigned countInnermostLoops(VariantBuilder &variantBuilder) {
  return count_if(variantBuilder.analysis<LoopAnalysis>().getLoopsInPreorder(),
                  [](Loop *loop) { return loop->isInnermost(); });
}

SmallVector<LoadInst *> readOnlyLoads(const Loop &loop) {
  SmallVector<LoadInst *> loads;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (auto *load = dyn_cast<LoadInst>(&instruction);
          load && load->hasMetadata(LLVMContext::MD_invariant_load))
        loads.push_back(load);
  return loads;
}

/// The numbers that must be multiples of 16 for `load` to start aligned, if it walks along a row.
std::optional<SmallVector<LaunchExpr>>
rowAlignment(LoadInst &load, Loop &loop, Polynomials &polynomials, RangeAnalysis &ranges) {
  auto [base, offset] = polynomials.decomposeAddress(load.getPointerOperand());
  std::optional<LaunchExpr> pointer = ranges.uniform(base);
  int64_t size = load.getDataLayout().getTypeStoreSize(load.getType());
  if (!pointer || size >= vectorBytes || !isPowerOf2_64(size))
    return std::nullopt;
  Polynomial start;
  int64_t stride = 0;
  for (const auto &[monomial, coefficient] : offset.terms) {
    Polynomial term(coefficient);
    for (const Factor &factor : monomial) {
      auto *phi = dyn_cast<PHINode>(factor.value);
      if (loop.isLoopInvariant(factor.value)) {
        term = term * Polynomial(factor);
        continue;
      }
      std::optional<InductionVariable> counter =
          phi && monomial.size() == 1 ? findInductionVariable(*phi, loop) : std::nullopt;
      auto *step = counter ? dyn_cast<ConstantInt>(counter->step) : nullptr;
      if (!step)
        return std::nullopt;
      stride += coefficient * step->getSExtValue();
      term = term * polynomials.of(counter->start, Extension::None);
    }
    start = start + term;
  }
  if (stride != size || start.constantTerm() % vectorBytes != 0)
    return std::nullopt;

  SmallVector<LaunchExpr> multiples = {*pointer};
  for (const auto &[monomial, coefficient] : start.terms) {
    if (knownMultiple(monomial, coefficient, load.getDataLayout()) == vectorBytes)
      continue;
    LaunchExpr product = pointer->owner->constant(coefficient);
    for (const Factor &factor : monomial)
      if (std::optional<LaunchExpr> value = ranges.uniform(factor.value))
        product = product * *value;
    if (product.asConstant())
      return std::nullopt;
    multiples.push_back(product);
  }
  return multiples;
}

/// Loads at a constant distance from an aligned one are as aligned as that distance.
void spreadAlignment(Loop &loop, ArrayRef<WeakVH> aligned) {
  Polynomials polynomials(loop.getHeader()->getDataLayout());
  std::map<std::pair<Value *, Polynomial>, int64_t> rows;
  auto split = [&](LoadInst *load) {
    auto [base, offset] = polynomials.decomposeAddress(load->getPointerOperand());
    return std::pair{std::pair{base, offset - Polynomial(offset.constantTerm())},
                     offset.constantTerm()};
  };
  for (Value *load : aligned)
    if (load)
      rows.insert(split(cast<LoadInst>(load)));
  for (LoadInst *load : readOnlyLoads(loop)) {
    auto [row, constant] = split(load);
    if (auto found = rows.find(row); found != rows.end())
      load->setAlignment(std::max(load->getAlign(),
                                  commonAlignment(Align(vectorBytes), constant - found->second)));
  }
}

/// Moves loads, and the arithmetic of their addresses, to the top of their block.
void hoistLoads(BasicBlock &block) {
  SmallPtrSet<Value *, 32> wanted, pinned;
  for (Instruction &instruction : make_range(block.getFirstNonPHIIt(), block.end()))
    if ((!instruction.hasMetadata(LLVMContext::MD_invariant_load) &&
         (instruction.mayReadOrWriteMemory() || instruction.mayHaveSideEffects())) ||
        any_of(instruction.operand_values(),
               [&](Value *operand) { return pinned.contains(operand); }))
      pinned.insert(&instruction);
  SmallVector<Instruction *> moved;
  for (Instruction &instruction : reverse(block))
    if (!isa<PHINode>(instruction) && !pinned.contains(&instruction) &&
        (isa<LoadInst>(instruction) || wanted.contains(&instruction))) {
      moved.push_back(&instruction);
      wanted.insert_range(instruction.operand_values());
    }
  for (Instruction *instruction : moved)
    if (instruction != &*block.getFirstNonPHIIt())
      instruction->moveBefore(block.getFirstNonPHIIt());
}

unsigned unrollCount(Loop &loop, unsigned registers, unsigned maxBodyInstructions,
                     ScalarEvolution &evolution) {
  constexpr unsigned deepest = 64;
  if (!loop.isInnermost() || loop.getNumBlocks() != 1 ||
      (hasUnrollTransformation(&loop) & TM_Disable) || !hasCheapTripCount(loop, evolution) ||
      any_of(*loop.getHeader(), [](Instruction &i) {
        return includesAny(computeEffects(i), Effects::Barrier | Effects::WarpCollective);
      }))
    return 0;
  unsigned words = 0;
  for (LoadInst *load : readOnlyLoads(loop))
    words += wordsIn(*load);
  unsigned length = evolution.getSmallConstantMaxTripCount(&loop);
  return words
             ? bit_floor(std::min({registers / words, maxBodyInstructions / estimateLoopSize(loop),
                                   deepest, length ? length / 2 : deepest}))
             : 0;
}

bool unroll(VariantBuilder &variantBuilder, DeepUnrolling how) {
  struct Step {
    Loop *loop;
    unsigned count;
    /// Unrolling deletes the loads whose results it leaves unused.
    SmallVector<WeakVH> aligned;
  };
  constexpr unsigned maxRegisterCount = 160;
  // The loops share one allowance of code, or ptxas would take many times as long.
  constexpr unsigned maxAddedInstructions = 3200;
  unsigned maxBodyInstructions =
      maxAddedInstructions / std::max(countInnermostLoops(variantBuilder), 2U);
  SmallVector<Step> plan;
  RangeAnalysis ranges(variantBuilder);
  Polynomials polynomials(variantBuilder.function->getDataLayout());
  for (Loop *loop : variantBuilder.analysis<LoopAnalysis>().getLoopsInPreorder()) {
    unsigned count = unrollCount(*loop, how.registers, maxBodyInstructions,
                                 variantBuilder.analysis<ScalarEvolutionAnalysis>());
    // Vectors are worth a few more registers than were offered.
    if (how.vectorLoads && count < 4 &&
        unrollCount(*loop, maxRegisterCount, maxBodyInstructions,
                    variantBuilder.analysis<ScalarEvolutionAnalysis>()) >= 4)
      count = 4;
    if (count < 2)
      continue;
    Step &step = plan.emplace_back(Step{loop, count});
    for (LoadInst *load : how.vectorLoads ? readOnlyLoads(*loop) : SmallVector<LoadInst *>()) {
      auto multiples = rowAlignment(*load, *loop, polynomials, ranges);
      if (!multiples ||
          count * load->getDataLayout().getTypeStoreSize(load->getType()) % vectorBytes != 0)
        continue;
      for (LaunchExpr multiple : *multiples)
        variantBuilder.requireDivisible(multiple, vectorBytes, "a row is not aligned to 16 bytes");
      step.aligned.emplace_back(load);
    }
  }
  if (how.vectorLoads && all_of(plan, [](const Step &step) { return step.aligned.empty(); }))
    return false;

  for (auto &[loop, count, aligned] : plan) {
    // The loads that were there remain as the first iteration, and the remainder runs last.
    Loop *remainder = nullptr;
    if (!unrollLoop(*loop, count, variantBuilder.passes.analyses(), &remainder))
      continue;
    spreadAlignment(*loop, aligned);
    for (BasicBlock *block : loop->blocks())
      hoistLoads(*block);
    loop->setLoopAlreadyUnrolled();
    constexpr unsigned remainderCount = 4;
    if (remainder && count > 2 * remainderCount)
      unrollLoop(*remainder, remainderCount, variantBuilder.passes.analyses(), &remainder);
  }
  return !plan.empty();
}

} // namespace

bool unrollAndHoistLoads(VariantBuilder &variantBuilder, DeepUnrolling how) {
  // No one loop of many is likely to be worth it.
  constexpr unsigned maxLoopCount = 6;
  if (countInnermostLoops(variantBuilder) > maxLoopCount)
    return false;
  variantBuilder.passes.run(*variantBuilder.function,
                            "simplifycfg<no-keep-loops>,loop(loop-rotate),loop-mssa(licm)");
  bool changed = variantBuilder.transform(
      "unroll-deeply", [&] { return unroll(variantBuilder, how); }, "rebase-addresses");
  if (!how.anyLoop || (how.vectorLoads && !changed))
    return changed;
  constexpr unsigned maxBatchIterations = 16;
  auto batch = [&] {
    return batchLoads(*variantBuilder.function, variantBuilder.passes.analyses(),
                      {maxBatchIterations, std::min(how.registers, 4 * maxBatchIterations)});
  };
  return variantBuilder.transform("batch-loads", batch, "simplifycfg,early-cse") || changed;
}

} // namespace warpcc
