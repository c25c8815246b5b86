// A thread in `for (i = threadIdx.x; i < n; i += blockDim.x)` waits for each load in turn. Ordinary
// unrolling needs the loop's length, which here takes a division, and ptxas moves no load above a
// branch. So a second loop goes in front, which tries the counter's test ahead of time:
//
//   while (i + s < n && i + 2 * s < n && i + 3 * s < n) {
//     a = x[i], b = x[i + s], c = x[i + 2 * s], d = x[i + 3 * s];
//     use(a), use(b), use(c), use(d), i += 4 * s;
//   }
//
// The tests are the loop's own, so nothing is assumed about overflow. A load moves only if every
// iteration makes it and nothing in the loop may write what it reads. All else keeps its order.
#include "passes/BatchLoads.h"

#include "passes/Effects.h"
#include "passes/Kernels.h"
#include "passes/Unroller.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace warpcc {
namespace {

/// Instructions of a loop, each after its operands.
using Slice = SmallSetVector<Instruction *, 8>;

/// Adds what `value` is made from, if all of that `fits`. Phis end the walk.
bool gather(Value *value, const Loop &loop, Slice &slice, function_ref<bool(Instruction &)> fits) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop.contains(instruction) || slice.contains(instruction))
    return true;
  if (!fits(*instruction))
    return false;
  if (isa<PHINode>(instruction))
    return true;
  if (!all_of(instruction->operand_values(),
              [&](Value *operand) { return gather(operand, loop, slice, fits); }))
    return false;
  slice.insert(instruction);
  return true;
}

bool isArithmetic(Instruction &instruction) {
  return !instruction.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&instruction);
}

class Batcher {
public:
  explicit Batcher(Loop &loop)
      : loop(loop), header(loop.getHeader()), latch(loop.getLoopLatch()),
        branch(cast<BranchInst>(latch->getTerminator())) {}

  /// Returns the registers that one iteration's early loads fill.
  unsigned plan(AAResults &aliasing, DominatorTree &dominators) {
    identifyNoAliasScopesToClone(loop.getBlocks(), scopes);
    if (!findCounters())
      return 0;
    SmallVector<Instruction *> writers, loads;
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : *block)
        if (includesAny(computeEffects(instruction), ~Effects::UnusedResultAtomic))
          return 0;
        else if (instruction.mayWriteToMemory())
          writers.push_back(&instruction);
        else if (isa<LoadInst>(instruction) && dominators.dominates(block, latch) &&
                 getLoadStoreAddressSpace(&instruction) == GlobalSpace)
          loads.push_back(&instruction);
    erase_if(loads, [&](Instruction *load) { return isOverwritten(*load, writers, aliasing); });

    early = counting;
    unsigned words = 0;
    for (Instruction *load : loads)
      if (Slice more = early; gather(load, loop, more, [&](Instruction &part) {
            return isa<PHINode>(part)
                       ? is_contained(counters, &part)
                       : is_contained(loads, &part) || part.isIntDivRem() || isArithmetic(part);
          })) {
        early = std::move(more);
        words += wordsIn(*load);
      }
    return words;
  }

  /// Puts a loop over batches of `count` in front. The loop itself then does what they leave.
  void addBatchLoop(unsigned count) {
    BasicBlock *before = loop.getLoopPredecessor(), *test = newBlock(), *loads = newBlock();
    before->getTerminator()->replaceSuccessorWith(header, test);
    IRBuilder<> builder(test);
    Values starts;
    for (PHINode &phi : header->phis()) {
      PHINode *start = builder.CreatePHI(phi.getType(), 2);
      start->addIncoming(phi.getIncomingValueForBlock(before), before);
      phi.setIncomingValueForBlock(before, start);
      phi.replaceIncomingBlockWith(before, test);
      starts[&phi] = start;
    }
    builder.CreateCondBr(lastsFor(count, starts, builder), loads, header);

    Values values = starts;
    Instruction *loadsEnd = BranchInst::Create(header, loads), *end = loadsEnd;
    for (unsigned copy = 0; copy < count; ++copy) {
      ValueToValueMapTy map;
      copyBody(values, map);
      for (Instruction *instruction : early)
        cast<Instruction>(map[instruction])->moveBefore(loadsEnd->getIterator());
      auto *first = cast<BasicBlock>(map[header]);
      if (copy == 0)
        end->setSuccessor(0, first);
      else
        ReplaceInstWithInst(end, BranchInst::Create(first));
      end = cast<Instruction>(map[branch]);
      advance(values, map);
      if (copy + 1 < count)
        continue;
      end->setSuccessor(!continuesIfTrue(), test);
      for (PHINode &result : branch->getSuccessor(continuesIfTrue())->phis())
        result.addIncoming(mapped(result.getIncomingValueForBlock(latch), map), end->getParent());
    }
    for (auto [phi, start] : starts)
      cast<PHINode>(start)->addIncoming(values[phi], end->getParent());
  }

  Loop &loop;

private:
  /// What the header's phis hold in one iteration.
  using Values = MapVector<PHINode *, Value *>;

  bool continuesIfTrue() const { return branch->getSuccessor(0) == header; }
  BasicBlock *newBlock() {
    return BasicBlock::Create(header->getContext(), "", header->getParent(), header);
  }

  /// A counter's next value comes of its last alone. The loop's test must need nothing else.
  bool findCounters() {
    for (PHINode &phi : header->phis())
      if (Slice more = counting;
          gather(phi.getIncomingValueForBlock(latch), loop, more, [&](Instruction &part) {
            return isa<PHINode>(part) ? &part == &phi : isArithmetic(part);
          })) {
        counting = std::move(more);
        counters.push_back(&phi);
      }
    return gather(branch->getCondition(), loop, counting, [&](Instruction &part) {
      return isa<PHINode>(part) ? is_contained(counters, &part) : isArithmetic(part);
    });
  }

  bool isOverwritten(Instruction &load, ArrayRef<Instruction *> writers, AAResults &aliasing) {
    // A scope that the loop declares says nothing of other iterations.
    auto everywhere = [&](Instruction &access) {
      return MemoryLocation::getBeforeOrAfter(
          *addressOperand(access), scopes.empty() ? access.getAAMetadata() : AAMDNodes());
    };
    BatchAAResults acrossIterations(aliasing);
    acrossIterations.enableCrossIterationMode();
    return !load.hasMetadata(LLVMContext::MD_invariant_load) &&
           any_of(writers, [&](Instruction *writer) {
             return addressOperand(*writer) &&
                    !acrossIterations.isNoAlias(everywhere(load), everywhere(*writer));
           });
  }

  static Value *mapped(Value *value, ValueToValueMapTy &map) {
    Value *copy = map.lookup(value);
    return copy ? copy : value;
  }

  void advance(Values &values, ValueToValueMapTy &map) {
    for (auto &[phi, value] : values)
      value = mapped(phi->getIncomingValueForBlock(latch), map);
  }

  Value *lastsFor(unsigned count, Values values, IRBuilder<> &builder) {
    Value *lasts = builder.getTrue();
    for (unsigned copy = 1; copy < count; ++copy) {
      ValueToValueMapTy map;
      for (auto [phi, value] : values)
        map[phi] = value;
      for (Instruction *instruction : counting) {
        Instruction *clone = builder.Insert(instruction->clone());
        clone->dropUBImplyingAttrsAndMetadata();
        RemapInstruction(clone, map, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
        map[instruction] = clone;
      }
      Value *condition = mapped(branch->getCondition(), map);
      lasts = builder.CreateLogicalAnd(lasts, continuesIfTrue() ? condition
                                                                : builder.CreateNot(condition));
      advance(values, map);
    }
    return lasts;
  }

  void copyBody(const Values &values, ValueToValueMapTy &map) {
    SmallVector<BasicBlock *> blocks;
    for (BasicBlock *block : loop.blocks()) {
      map[block] = blocks.emplace_back(CloneBasicBlock(block, map, "", header->getParent()));
      blocks.back()->moveBefore(header);
    }
    for (auto [phi, value] : values) {
      cast<Instruction>(map[phi])->eraseFromParent();
      map[phi] = value;
    }
    remapInstructionsInBlocks(blocks, map);
    cloneAndAdaptNoAliasScopes(scopes, blocks, header->getContext(), "");
  }

  BasicBlock *header, *latch;
  BranchInst *branch;
  SmallVector<MDNode *> scopes;
  SmallVector<Instruction *> counters;
  /// What steps and tests the counters; and that, with the early loads and their addresses.
  Slice counting, early;
};

bool isCandidate(Loop &loop, ScalarEvolution &evolution) {
  BasicBlock *latch = loop.getLoopLatch();
  return loop.isInnermost() && latch && loop.getExitingBlock() == latch &&
         isa<BranchInst>(latch->getTerminator()) &&
         !(hasUnrollTransformation(&loop) & TM_Disable) &&
         !getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count") &&
         (loop.getNumBlocks() > 1 || !hasCheapTripCount(loop, evolution));
}

} // namespace

bool batchLoads(Function &function, FunctionAnalysisManager &analyses, Batching most) {
  constexpr unsigned instructionsPerRegister = 20, smallBatch = 4;
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  // Analyses go stale with the first new loop, so all are planned before it.
  SmallVector<std::pair<Batcher, unsigned>, 0> plan;
  bool changed = false;
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    if (!isCandidate(*loop, evolution))
      continue;
    changed |= prepareToUnroll(*loop, analyses);
    Batcher batcher(*loop);
    unsigned words = batcher.plan(analyses.getResult<AAManager>(function),
                                  analyses.getResult<DominatorTreeAnalysis>(function));
    unsigned length = evolution.getSmallConstantMaxTripCount(loop);
    unsigned count = words ? bit_floor(std::min({most.iterations, most.registers / words,
                                                 most.registers * instructionsPerRegister /
                                                     estimateLoopSize(*loop),
                                                 length ? length : most.iterations}))
                           : 0;
    if (count > 1)
      plan.emplace_back(std::move(batcher), count);
  }
  for (auto &[batcher, count] : plan) {
    batcher.loop.setLoopAlreadyUnrolled();
    batcher.addBatchLoop(count);
    if (count > 2 * smallBatch)
      batcher.addBatchLoop(smallBatch);
  }
  if (changed && plan.empty())
    analyses.invalidate(function, PreservedAnalyses::none());
  return !plan.empty();
}

} // namespace warpcc
