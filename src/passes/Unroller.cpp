// Decides how far to unroll; LLVM's utility does the work.
//
// LLVM's own policy suits a CPU. Here a loop that indexes a local array keeps that array out of
// registers, which costs far more than the code does, and loads from several iterations must be in
// one block before ptxas will overlap them.
#include "passes/Unroller.h"

#include "passes/AliasScopes.h"
#include "passes/Inliner.h"
#include "passes/Kernels.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace warpcc {
namespace {

// Limits on the size after unrolling.
constexpr uint64_t maxHeuristicUnrollSize = 600, maxArrayPromotionUnrollSize = 10000,
                   maxPragmaUnrollSize = 8000;
constexpr uint64_t maxPartialUnrollSize = 200, maxFunctionInstructions = 60000;
/// A thread has 255 registers.
constexpr uint64_t maxArrayBytes = 1024;

struct Pragma {
  bool forbids, wantsAll;
  unsigned count;

  explicit Pragma(const Loop &loop)
      : forbids(hasUnrollTransformation(&loop) & TM_Disable),
        wantsAll(getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
                 getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full")),
        count(getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count").value_or(0)) {}
};

bool indexesSmallLocalArray(const Loop &loop, ScalarEvolution &evolution) {
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      Use *address = addressOperand(instruction);
      const auto *array = address ? dyn_cast<AllocaInst>(getUnderlyingObject(*address)) : nullptr;
      if (!array || !array->isStaticAlloca() ||
          *array->getAllocationSize(array->getDataLayout()) > maxArrayBytes)
        continue;
      // The index must come of loop counters alone, not of data.
      const SCEV *offset = evolution.removePointerBase(evolution.getSCEV(*address));
      bool readsData = SCEVExprContains(offset, [](const SCEV *part) {
        const auto *unknown = dyn_cast<SCEVUnknown>(part);
        return unknown && isa<LoadInst, CallInst, Argument>(unknown->getValue());
      });
      if (!readsData && !evolution.isLoopInvariant(offset, &loop))
        return true;
    }
  return false;
}

/// The exact length, or a bound on it if some exit is taken by then for certain.
unsigned lengthOf(Loop &loop, ScalarEvolution &evolution, bool acceptsBound) {
  SmallVector<BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  unsigned length = 0;
  for (BasicBlock *exit : exits)
    if (unsigned count = evolution.getSmallConstantTripCount(&loop, exit))
      length = length ? std::min(length, count) : count;
  constexpr unsigned maxDefaultTripBound = 8, maxRequestedTripBound = 32;
  unsigned bound = evolution.getSmallConstantMaxTripCount(&loop);
  return length                                                                      ? length
         : bound <= (acceptsBound ? maxRequestedTripBound : maxDefaultTripBound / 2) ? bound
                                                                                     : 0;
}

unsigned completeCount(Loop &loop, ScalarEvolution &evolution, Unrolling policy, uint64_t room) {
  Pragma pragma(loop);
  if (pragma.forbids || (policy == Unrolling::PragmasOnly && !pragma.wantsAll && !pragma.count))
    return 0;
  bool freesArray = indexesSmallLocalArray(loop, evolution);
  unsigned length = lengthOf(loop, evolution, pragma.wantsAll || freesArray);
  if (pragma.count && pragma.count < length)
    return 0;
  uint64_t limit = pragma.count || (pragma.wantsAll && freesArray) ? maxFunctionInstructions
                   : pragma.wantsAll                               ? maxPragmaUnrollSize
                   : freesArray ? std::min(maxArrayPromotionUnrollSize, room)
                                : std::min(maxHeuristicUnrollSize, room);
  // The counter, its test and the branch go.
  constexpr unsigned overhead = 3;
  uint64_t size = std::max(estimateLoopSize(loop), overhead + 1) - overhead;
  return length == 1 || size * length <= limit ? length : 0;
}

bool synchronises(const Loop &loop) {
  return any_of(loop.blocks(), [](BasicBlock *block) {
    return any_of(*block, [](Instruction &instruction) {
      auto *call = dyn_cast<CallBase>(&instruction);
      return call && call->isConvergent();
    });
  });
}

unsigned partialCount(Loop &loop, FunctionAnalysisManager &analyses, Unrolling policy) {
  Function &function = *loop.getHeader()->getParent();
  Pragma pragma(loop);
  BasicBlock *latch = loop.getLoopLatch();
  if (pragma.forbids || !latch)
    return 0;
  uint64_t size = estimateLoopSize(loop);
  unsigned count = pragma.count;
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  if (!count && policy == Unrolling::Aggressive && loop.isInnermost() &&
      loop.getExitingBlock() == latch && hasCheapTripCount(loop, evolution))
    count = std::min<uint64_t>(4, bit_floor(maxPartialUnrollSize / size));
  if (count < 2 || count * size > maxPragmaUnrollSize)
    return 0;
  // Threads that split between the main loop and the remainder would wait at different barriers.
  if (synchronises(loop) && evolution.getSmallConstantTripMultiple(&loop) % count != 0 &&
      analyses.getResult<UniformityInfoAnalysis>(function).hasDivergentTerminator(*latch))
    return 0;
  return count;
}

} // namespace

unsigned estimateLoopSize(const Loop &loop) {
  unsigned size = 0;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      size += estimateInlinedSize(instruction);
  return size;
}

bool hasCheapTripCount(const Loop &loop, ScalarEvolution &evolution) {
  const SCEV *repeats = evolution.getBackedgeTakenCount(&loop);
  return !isa<SCEVCouldNotCompute>(repeats) && !SCEVExprContains(repeats, [](const SCEV *part) {
    const auto *division = dyn_cast<SCEVUDivExpr>(part);
    return division && !isa<SCEVConstant>(division->getRHS());
  });
}

bool prepareToUnroll(Loop &loop, FunctionAnalysisManager &analyses) {
  Function &function = *loop.getHeader()->getParent();
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  bool changed = simplifyLoop(&loop, &dominators, &loops, &evolution,
                              &analyses.getResult<AssumptionAnalysis>(function), nullptr, false);
  return formLCSSARecursively(*loop.getOutermostLoop(), dominators, &loops, &evolution) || changed;
}

bool unrollLoop(Loop &loop, unsigned count, FunctionAnalysisManager &analyses, Loop **remainder) {
  Function &function = *loop.getHeader()->getParent();
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  auto &assumptions = analyses.getResult<AssumptionAnalysis>(function);
  prepareToUnroll(loop, analyses);

  unsigned bound = evolution.getSmallConstantMaxTripCount(&loop);
  UnrollLoopOptions options = {.Count = count,
                               .Force = true,
                               .Runtime =
                                   (bound == 0 || bound > count) &&
                                   evolution.getSmallConstantTripMultiple(&loop) % count != 0,
                               .AllowExpensiveTripCount = true,
                               .UnrollRemainder = count <= 4 && !remainder,
                               .ForgetAllSCEV = false,
                               .SCEVExpansionBudget = 0};
  return UnrollLoop(&loop, options, &loops, &evolution, &dominators, &assumptions,
                    &analyses.getResult<TargetIRAnalysis>(function), nullptr,
                    /*PreserveLCSSA=*/true, remainder) != LoopUnrollResult::Unmodified;
}

bool unrollCompletely(Function &function, FunctionAnalysisManager &analyses, Unrolling policy) {
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  bool changed = false;
  // A loop whose inner loop has just been unrolled waits for the next run, when its size is known.
  SmallPtrSet<Loop *, 8> waiting;
  auto outermostFirst = loops.getLoopsInPreorder();
  for (Loop *loop : reverse(outermostFirst)) {
    Loop *parent = loop->getParentLoop();
    if (!waiting.contains(loop)) {
      uint64_t room = maxFunctionInstructions -
                      std::min<uint64_t>(maxFunctionInstructions, function.getInstructionCount());
      unsigned count = completeCount(*loop, evolution, policy, room);
      if (!count || !unrollLoop(*loop, count, analyses))
        continue;
      changed = true;
    }
    waiting.insert(parent);
  }
  return changed;
}

bool unrollPartly(Function &function, FunctionAnalysisManager &analyses, Unrolling policy) {
  SmallVector<std::pair<Loop *, unsigned>> plan;
  auto outermostFirst = analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder();
  for (Loop *loop : reverse(outermostFirst))
    if (unsigned count = partialCount(*loop, analyses, policy))
      plan.emplace_back(loop, count);
  for (auto [loop, count] : plan)
    unrollLoop(*loop, count, analyses);
  return !plan.empty();
}

} // namespace warpcc
