// ptxas 12.0 to 13.1 miscompiles some loops that have two exit blocks with another loop between them:
//
//   for (;;) { if (a) goto second; ...; if (b) { ...; if (c) ...; } if (d) goto end; }
//   second: while (...) { ... }
//   end:
//
// It opens a convergence region around `if (c)`, and branches out of it with no BREAK. The warp then
// stays diverged, and its parts overwrite the loop counter that they share in a uniform register.
// scripts/find_unbalanced_barriers.py finds such regions in machine code.
//
// The fault does not arise with one exit block. So the exits of such a loop go to one block, which
// branches on to their destinations.
#include "passes/Passes.h"

#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ControlFlowUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace warpcc {

/// Whether a path from an exit of `loop` enters a loop before all the exits have joined.
static bool hasLoopBetweenExits(const Loop &loop, const LoopInfo &loops,
                                const PostDominatorTree &postDominators) {
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  erase_if(exits, [](BasicBlock *exit) {
    return succ_empty(exit) && (exit->size() == 1 || isa<UnreachableInst>(exit->getTerminator()));
  });
  if (exits.size() < 2)
    return false;
  BasicBlock *join = exits.front();
  for (BasicBlock *exit : exits)
    join = join ? postDominators.findNearestCommonDominator(join, exit) : nullptr;
  SmallSetVector<BasicBlock *, 16> region(from_range, exits);
  for (size_t index = 0; index < region.size(); ++index) {
    BasicBlock *block = region[index];
    if (block == join)
      continue;
    if (loops.isLoopHeader(block))
      return true;
    region.insert_range(successors(block));
  }
  return false;
}

static void mergeExits(Loop &loop, LoopInfo &loops, DominatorTree &dominators) {
  // The hub rewrites phis only, so every value must leave the loop through one.
  formLCSSARecursively(loop, dominators, &loops, /*SE=*/nullptr);
  SmallVector<Loop::Edge> edges;
  loop.getExitEdges(edges);
  ControlFlowHub hub;
  for (auto [exiting, exit] : SmallSetVector<Loop::Edge, 8>(from_range, edges))
    hub.addBranch(SplitBlockPredecessors(exit, {exiting}, "", &dominators), exit);
  DomTreeUpdater updater(dominators, DomTreeUpdater::UpdateStrategy::Eager);
  SmallVector<BasicBlock *> guardBlocks;
  hub.finalize(&updater, guardBlocks, "exit");
}

bool mergeLoopExits(Function &function, FunctionAnalysisManager &analyses) {
  // Merging an inner loop's exits changes those of the loops around it, which therefore come later.
  SmallVector<BasicBlock *> headers;
  for (Loop *loop : reverse(analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()))
    if (loop->getNumBlocks() > 2)
      headers.push_back(loop->getHeader());
  bool changed = false;
  for (BasicBlock *header : headers) {
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    Loop &loop = *loops.getLoopFor(header);
    if (!hasLoopBetweenExits(loop, loops, analyses.getResult<PostDominatorTreeAnalysis>(function)))
      continue;
    mergeExits(loop, loops, analyses.getResult<DominatorTreeAnalysis>(function));
    analyses.invalidate(function, PreservedAnalyses::none());
    changed = true;
  }
  return changed;
}

} // namespace warpcc
