// The reference engine runs one thread until it waits. Two kinds of program need more than that:
//
//   if (lane < 16) v[lane] += v[lane + 16];     // Volatile: the lanes are taken to move in step.
//   while (atomicCAS(lock, 0, 1)) {}            // Another thread has to run meanwhile.
//
// So a thread calls `converge` before each volatile access, for `activemask`, and at the end of each
// turn of a loop that holds one of those or that may be polling. It passes its position in the
// program, and the engine always lets the lanes that are furthest behind go on. That is the order in
// which a GPU reconverges structured code.
//
// Positions grow along every path that does not repeat a loop, and all of a loop's come before those
// after it. A call reserves a range for the callee, which counts from the range's start. Positions
// are fixed here, so the host's optimiser may copy code without changing who meets whom.
#include "cpu/Convergence.h"

#include "cpu/DeviceBuilder.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc::cpu {
namespace {

/// The range for a callee whose own is not known.
constexpr uint64_t unknownSpan = 1 << 20;

struct ConvergenceInfo {
  /// Holds a place where lanes have to be together.
  bool converges = false;
  /// Reads the clock, or something that another thread may be about to change.
  bool observes = false;
  /// How many positions a call takes.
  uint64_t span = 0;

  void operator|=(const ConvergenceInfo &other) {
    converges |= other.converges;
    observes |= other.observes;
  }
};

bool isVolatileAccess(Instruction &instruction) {
  return isa<LoadInst, StoreInst>(instruction) && instruction.isVolatile() &&
         !isa<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&instruction)));
}

/// A loop with one exit, whose test is arithmetic on the loop's counters, waits for nobody.
bool isCounted(const Cycle &loop) {
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  if (exiting.size() != 1 || !loop.isReducible())
    return false;
  SmallSetVector<const Instruction *, 16> slice;
  slice.insert(exiting[0]->getTerminator());
  for (size_t i = 0; i < slice.size(); ++i) {
    const Instruction &step = *slice[i];
    if (step.mayReadOrWriteMemory() && !step.hasMetadata(LLVMContext::MD_invariant_load))
      return false;
    if (isa<PHINode>(step) && (step.getParent() != loop.getHeader() || step.getNumOperands() != 2))
      return false;
    for (const Value *operand : step.operands())
      if (const auto *source = dyn_cast<Instruction>(operand);
          source && loop.contains(source->getParent()))
        slice.insert(source);
  }
  return true;
}

/// Nor does a loop that retries a compare-and-swap with the value that it found: it goes round again
/// only because another thread got on.
bool isRetry(const Cycle &loop) {
  using namespace PatternMatch;
  return loop.isReducible() && all_of(predecessors(loop.getHeader()), [&](BasicBlock *from) {
           if (!loop.contains(from))
             return true;
           CmpPredicate test;
           Value *expected = nullptr, *found = nullptr, *outcome = nullptr;
           BasicBlock *ifTrue = nullptr, *ifFalse = nullptr;
           auto isFound = m_CombineAnd(m_Value(found), m_ExtractValue<0>(m_Value(outcome)));
           if (!match(from->getTerminator(),
                      m_Br(m_c_ICmp(test, m_Value(expected), isFound), ifTrue, ifFalse)))
             return false;
           auto *swap = dyn_cast<AtomicCmpXchgInst>(outcome);
           auto *phi = dyn_cast<PHINode>(expected);
           return ICmpInst::isEquality(test) &&
                  !loop.contains(test == CmpInst::ICMP_EQ ? ifTrue : ifFalse) && swap &&
                  swap->getCompareOperand() == phi && phi->getParent() == loop.getHeader() &&
                  phi->getIncomingValueForBlock(from) == found;
         });
}

/// Lanes that pass a barrier on every turn cannot get a turn ahead of each other.
bool alwaysMeets(const Cycle &loop, ArrayRef<BasicBlock *> latches,
                 const DominatorTree &dominators) {
  return any_of(loop.blocks(), [&](BasicBlock *block) {
    return all_of(latches, [&](BasicBlock *latch) { return dominators.dominates(block, latch); }) &&
           any_of(*block, [](Instruction &each) { return asCallOf(each, PRIMITIVE(barrier)); });
  });
}

class Marker {
public:
  explicit Marker(Lowering &lowering) : lowering(lowering) {
    // Recursion and calls through pointers can lead to any function but a kernel.
    anyCallee.observes = lowering.options.relocatable;
    for (Function &function : lowering.module)
      if (!isKernel(function))
        for (Instruction &instruction : instructions(function))
          anyCallee |= ownBehaviour(instruction);
    if (anyCallee.converges || anyCallee.observes)
      anyCallee.span = unknownSpan;
  }

  ConvergenceInfo mark(Function &function) {
    if (auto [entry, isNew] = known.try_emplace(&function, anyCallee); !isNew)
      return entry->second;
    ConvergenceInfo whole;
    DenseMap<BasicBlock *, ConvergenceInfo> byBlock;
    for (Instruction &instruction : instructions(function))
      byBlock[instruction.getParent()] |= behaviourOf(instruction);
    for (auto &[block, behaviour] : byBlock)
      whole |= behaviour;
    if (whole.converges || whole.observes) {
      CycleInfo loops;
      loops.compute(function);
      markAccesses(function);
      markLoops(function, loops, byBlock);
      whole.span = number(function);
    }
    return known[&function] = whole;
  }

private:
  static ConvergenceInfo ownBehaviour(Instruction &instruction) {
    bool isVolatile = isVolatileAccess(instruction);
    bool readsAtomically = instruction.isAtomic() && !instruction.use_empty();
    return {.converges = isVolatile || asCallOf(instruction, PRIMITIVE(converge)),
            .observes = readsAtomically || (isVolatile && isa<LoadInst>(instruction)) ||
                        isa<FenceInst>(instruction) ||
                        asCallOf(instruction, PRIMITIVE(nanoseconds)) ||
                        asCallOf(instruction, PRIMITIVE(mbarrier_test))};
  }

  ConvergenceInfo behaviourOf(Instruction &instruction) {
    auto *call = dyn_cast<CallInst>(&instruction);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    if (callee && !callee->isDeclaration())
      return mark(*callee);
    if (!call || (callee && (callee->isIntrinsic() || callee->getName().starts_with("__warpcc_"))))
      return ownBehaviour(instruction);
    return anyCallee;
  }

  void converge(Instruction *before, bool polling) {
    DeviceBuilder(lowering, before).call(PRIMITIVE(converge), 0, polling);
  }

  /// Lanes that are together for one load still are for the loads that follow it.
  void markAccesses(Function &function) {
    for (BasicBlock &block : function) {
      bool together = false;
      for (Instruction &instruction : block) {
        if (isVolatileAccess(instruction) && (!together || isa<StoreInst>(instruction)))
          converge(&instruction, false);
        if (isa<LoadInst>(instruction))
          together |= isVolatileAccess(instruction);
        else if (instruction.mayWriteToMemory())
          together = false;
      }
    }
  }

  /// All of a loop's back edges go through one new block, where lanes finish the turn together.
  void markLoops(Function &function, const CycleInfo &loops,
                 const DenseMap<BasicBlock *, ConvergenceInfo> &byBlock) {
    struct Turn {
      BasicBlock *header;
      SmallVector<BasicBlock *> latches;
      bool polling;
    };
    std::vector<Turn> turns;
    DominatorTree dominators(function);
    for (BasicBlock &header : function) {
      const Cycle *loop = loops.getCycle(&header);
      if (!loop || loop->getHeader() != &header)
        continue;
      ConvergenceInfo body;
      for (BasicBlock *block : loop->blocks())
        body |= byBlock.lookup(block);
      bool polling = body.observes && !isCounted(*loop) && !isRetry(*loop);
      SmallVector<BasicBlock *> latches = filter_to_vector(
          predecessors(&header), [&](BasicBlock *from) { return loop->contains(from); });
      if (polling || (body.converges && !alwaysMeets(*loop, latches, dominators)))
        turns.push_back({&header, latches, polling});
    }
    for (auto &[header, latches, polling] : turns)
      converge(SplitBlockPredecessors(header, latches, ".turn")->getTerminator(), polling);
  }

  /// Returns how many positions the function takes.
  uint64_t number(Function &function) {
    constexpr size_t passed = CONTEXT(position).offset;
    DeviceBuilder entry(lowering, &*function.front().getFirstNonPHIOrDbgOrAlloca());
    Value *start = entry.getInt64(0);
    if (!isKernel(function))
      start = entry.CreateLoad(entry.getInt64Ty(), entry.contextAddress(passed));
    uint64_t used = 0;
    for (BasicBlock *block : programOrder(function))
      for (Instruction &instruction : *block) {
        bool isPoint = asCallOf(instruction, PRIMITIVE(converge));
        uint64_t span = isPoint ? 1 : behaviourOf(instruction).span;
        if (span == 0)
          continue;
        DeviceBuilder ir(lowering, &instruction);
        IrValue position = ir.term(start) + (used + 1);
        if (isPoint)
          instruction.setOperand(0, position);
        else
          ir.CreateStore(position - 1, ir.contextAddress(passed));
        used += span;
      }
    return used;
  }

  Lowering &lowering;
  ConvergenceInfo anyCallee;
  DenseMap<Function *, ConvergenceInfo> known;
};

} // namespace

std::vector<BasicBlock *> programOrder(Function &function) {
  CycleInfo loops;
  loops.compute(function);
  ReversePostOrderTraversal traversal(&function);
  std::vector<BasicBlock *> order(traversal.begin(), traversal.end());
  DenseMap<const Cycle *, unsigned> firstOfLoop;
  DenseMap<BasicBlock *, SmallVector<unsigned, 4>> keys;
  for (auto [rank, block] : enumerate(order)) {
    SmallVector<unsigned, 4> &key = keys[block];
    key.push_back(rank);
    for (const Cycle *loop = loops.getCycle(block); loop; loop = loop->getParentCycle())
      key.insert(key.begin(), firstOfLoop.try_emplace(loop, rank).first->second);
  }
  sort(order, [&](BasicBlock *a, BasicBlock *b) { return keys.at(a) < keys.at(b); });
  return order;
}

void addConvergencePoints(Lowering &lowering) {
  Marker marker(lowering);
  for (Function &function : lowering.module)
    if (!function.isDeclaration())
      marker.mark(function);
}

} // namespace warpcc::cpu
