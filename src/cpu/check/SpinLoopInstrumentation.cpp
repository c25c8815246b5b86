// A turn of a loop is idle if it changes no memory, and no variable that steers the loop:
//
//   while (atomicCAS(lock, 0, 1) != 0) {    // Changes memory only if it succeeds.
//     __nanosleep(pause);                   // `pause` changes, but steers nothing.
//     pause *= 2;
//   }
//
// Until another thread changes memory, the turn after an idle one is idle too. So each turn starts by
// telling the checker whether the last was, and runtime/check/SpinLoops.cpp decides whether anybody is
// left to make a change. A loop that never lets another thread run needs no more than one idle turn.
#include "cpu/check/SpinLoopInstrumentation.h"

#include "cpu/AddressSpaces.h"
#include "cpu/DeviceBuilder.h"
#include "cpu/check/KernelFacts.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc::cpu {
namespace {

/// The analysis takes quadratic time, and a loop that waits is short.
constexpr size_t maxBlockCount = 100;

bool isUsedUpdate(const Instruction &instruction) {
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) && !instruction.use_empty();
}

bool readsMemory(const Instruction &instruction) {
  return isUsedUpdate(instruction) || asCallOf(instruction, PRIMITIVE(mbarrier_test)) ||
         (isa<LoadInst>(instruction) && !instruction.hasMetadata(LLVMContext::MD_invariant_load));
}

/// Its result may differ although memory is the same.
bool dependsOnTiming(const Instruction &instruction) {
  return asCallOf(instruction, PRIMITIVE(nanoseconds)) ||
         asCallOf(instruction, PRIMITIVE(converge));
}

bool hasEffect(const Instruction &instruction) {
  const auto *hint = dyn_cast<IntrinsicInst>(&instruction);
  return instruction.mayWriteToMemory() && !readsMemory(instruction) &&
         !dependsOnTiming(instruction) && !isa<FenceInst>(instruction) &&
         !(hint && hint->isAssumeLikeIntrinsic());
}

/// Such a block is no way out of a wait.
bool faults(const BasicBlock *block) {
  return any_of(*block, [](const Instruction &each) {
    return asCallOf(each, PRIMITIVE(trap)) || asCallOf(each, PRIMITIVE(__assertfail));
  });
}

IrValue changesMemory(DeviceBuilder &ir, Instruction &update) {
  auto differ = [&](Value *one, Value *other) {
    return ir.term(one).asInteger() != ir.term(other).asInteger();
  };
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&update))
    return ir.term(ir.CreateExtractValue(swap, 1)) &
           differ(swap->getCompareOperand(), swap->getNewValOperand());
  auto &operation = cast<AtomicRMWInst>(update);
  return differ(&update, buildAtomicRMWValue(operation.getOperation(), ir, &update,
                                             operation.getValOperand()));
}

class Spin {
public:
  explicit Spin(const Cycle &loop) : loop(loop) {
    for (BasicBlock *block : make_filter_range(loop.blocks(), std::not_fn(faults)))
      append_range(body, make_pointer_range(*block));
    findSteering();
    for (Instruction *instruction : body) {
      polls |= isPoll(*instruction);
      heedsOthers |= asCallOf(*instruction, PRIMITIVE(converge)) || isUsedUpdate(*instruction);
      if (steering.contains(instruction) && readsMemory(*instruction))
        reads.push_back(instruction);
    }
  }

  bool isWorthWatching() const {
    auto cannotStandStill = [&](PHINode &variable) {
      auto isStepped = [&](unsigned edge) {
        return !loop.contains(variable.getIncomingBlock(edge)) ||
               match(variable.getIncomingValue(edge),
                     m_Add(m_Specific(&variable), m_ConstantInt()));
      };
      return steering.contains(&variable) && (variable.getType()->isAggregateType() ||
                                              all_of(seq(variable.getNumOperands()), isStepped));
    };
    return !reads.empty() && (polls || !heedsOthers) &&
           none_of(loop.getHeader()->phis(), cannotStandStill);
  }

  /// Returns the call that tells of a turn, and the condition that it is yet to be put under.
  std::pair<Value *, Value *> watch(Lowering &lowering, SiteTable &sites) const {
    // The first turn never counts as idle: the thread may have done anything before it.
    AllocaInst *hasTurned = addLoopFlag(lowering, loop), *isIdle = addLoopFlag(lowering, loop);
    for (Instruction *instruction : body) {
      const bool isUpdate = isUsedUpdate(*instruction);
      if (!isUpdate && !hasEffect(*instruction) &&
          !(dependsOnTiming(*instruction) && steering.contains(instruction)))
        continue;
      DeviceBuilder ir(lowering, instruction->getNextNode());
      ir.CreateStore(isUpdate ? ir.term(ir.CreateLoad(ir.getInt1Ty(), isIdle)) &
                                    ~changesMemory(ir, *instruction)
                              : ir.term(ir.getFalse()),
                     isIdle);
    }

    DeviceBuilder ir(lowering, &*loop.getHeader()->getFirstInsertionPt());
    IrValue wasIdle = ir.term(ir.CreateLoad(ir.getInt1Ty(), isIdle));
    Value *followsTurn = ir.CreateLoad(ir.getInt1Ty(), hasTurned);
    ir.CreateStore(followsTurn, isIdle);
    ir.CreateStore(ir.getTrue(), hasTurned);
    for (PHINode &variable : loop.getHeader()->phis())
      if (steering.contains(&variable)) {
        const IrValue now = ir.term(&variable).asInteger();
        Value *before = ir.temporary(now.type());
        wasIdle =
            wasIdle & ir.term(ir.CreateFreeze(now == ir.term(ir.CreateLoad(now.type(), before))));
        ir.CreateStore(now, before);
      }
    auto isStrong = [](const Instruction *read) { return read->isAtomic() || read->isVolatile(); };
    const auto *strong = find_if(reads, isStrong);
    Constant *site = sites.add(strong == reads.end() ? *reads.front() : **strong);
    if (polls)
      return {ir.call(PRIMITIVE(check_turn), site, wasIdle, any_of(reads, mayLeaveCluster)),
              followsTurn};
    return {ir.call(PRIMITIVE(check_endless_loop), site), wasIdle};
  }

private:
  static bool mayLeaveCluster(Instruction *read) {
    return any_of(accessesOf(*read), [](Access each) { return !staysInCluster(*each.pointer); });
  }

  /// The instructions that decide whether a turn does anything, and whether another follows.
  void findSteering() {
    for (Instruction *instruction : body)
      if (isUsedUpdate(*instruction) || hasEffect(*instruction))
        steering.insert(instruction);
    for (size_t followed = 0;;) {
      for (; followed < steering.size(); ++followed)
        for (Value *operand : steering[followed]->operands())
          if (auto *source = dyn_cast<Instruction>(operand);
              source && loop.contains(source->getParent()))
            steering.insert(source);
      for (BasicBlock *block : loop.blocks())
        if (succ_size(block) > 1 && !steering.contains(block->getTerminator()) &&
            !onlyStartsDetour(block))
          steering.insert(block->getTerminator());
      if (followed == steering.size())
        return;
    }
  }

  /// All ways from the block come to the same thing that steers, and bring it the same values.
  bool onlyStartsDetour(BasicBlock *start) const {
    auto steers = [&](Instruction &instruction) { return steering.contains(&instruction); };
    SmallSetVector<BasicBlock *, 8> passed;
    passed.insert(start);
    BasicBlock *join = nullptr, *firstFrom = nullptr;
    for (size_t i = 0; i < passed.size(); ++i)
      for (BasicBlock *next : make_filter_range(successors(passed[i]), std::not_fn(faults))) {
        if (next != loop.getHeader() && loop.contains(next) && none_of(*next, steers)) {
          passed.insert(next);
          continue;
        }
        if (!join)
          std::tie(join, firstFrom) = std::pair(next, passed[i]);
        auto tellsApart = [&](PHINode &phi) {
          return steers(phi) &&
                 phi.getIncomingValueForBlock(passed[i]) != phi.getIncomingValueForBlock(firstFrom);
        };
        if (next != join || any_of(join->phis(), tellsApart))
          return false;
      }
    return true;
  }

  const Cycle &loop;
  SmallVector<Instruction *> body, reads;
  SetVector<Instruction *> steering;
  bool polls = false, heedsOthers = false;
};

} // namespace

AllocaInst *addLoopFlag(Lowering &lowering, const Cycle &loop) {
  DeviceBuilder ir(lowering, loop.getHeader()->getTerminator());
  AllocaInst *flag = ir.temporary(ir.getInt1Ty());
  for (BasicBlock *from : predecessors(loop.getHeader()))
    if (!loop.contains(from))
      DeviceBuilder(lowering, from->getTerminator()).CreateStore(ir.getFalse(), flag);
  return flag;
}

void watchSpins(Lowering &lowering, Function &function, const CycleInfo &loops, SiteTable &sites) {
  // All loops are judged first, since the code that watches one would be an effect in another.
  std::vector<Spin> spins;
  for (BasicBlock &header : function)
    if (const Cycle *loop = loops.getCycle(&header); loop && loop->getHeader() == &header &&
                                                     loop->isReducible() &&
                                                     loop->getNumBlocks() <= maxBlockCount)
      if (Spin spin(*loop); spin.isWorthWatching())
        spins.push_back(std::move(spin));
  for (auto [value, condition] :
       map_to_vector(spins, [&](const Spin &spin) { return spin.watch(lowering, sites); })) {
    auto *call = cast<CallInst>(value);
    call->moveBefore(SplitBlockAndInsertIfThen(condition, call, false)->getIterator());
  }
}

} // namespace warpcc::cpu
