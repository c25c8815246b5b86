// Makes one thread do the work of several, instruction by instruction:
//
//   x = a[i]; b[i] = 2 * x;   =>   x0 = a[i0]; x1 = a[i1]; b[i0] = 2 * x0; b[i1] = 2 * x1;
//
// Their loads are then in flight together, and what they have in common is done once. Each thread
// keeps its own order, and threads that never meet may be interleaved in any way, so this needs no
// knowledge of aliasing.
//
// Where the threads may branch differently, they go through that region one after another, or, if
// they turn out to agree, together. A thread that is not owned skips such regions and all writes, and
// may read what its owner is changing. Its values are "suspect", and must not steer it.
//
// Values travel between blocks in stack slots, which mem2reg then removes.
#include "gpu/variants/Transforms.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc {
namespace {

/// How a value differs among the copies.
enum Variation : unsigned {
  ByColumn = 1,
  ByRow = 2,
  Suspect = 4,
  ByData = 8,
  Varies = ByColumn | ByRow
};

/// The blocks between a branch and the place where its paths meet.
struct Region {
  BasicBlock *join = nullptr;
  SmallPtrSet<BasicBlock *, 8> blocks;
  /// The copies may disagree further in, so agreeing at the top is not enough.
  bool isAlwaysSerial = false;
};

/// One pass over part of the old code: for all copies together, or for one alone.
struct Walk {
  std::optional<unsigned> copy;
  DenseMap<BasicBlock *, BasicBlock *> blocks;
  SmallVector<BasicBlock *> pending;
};

class ThreadInterleaver {
public:
  ThreadInterleaver(VariantBuilder &variantBuilder, BasicBlock &body, const ThreadMapping &mapping,
                    ArrayRef<ThreadCopy> copies)
      : function(*variantBuilder.function), body(body), mapping(mapping), copies(copies),
        builder(function.getContext()) {
    // Each edge into a region needs a block of its own, for the phis at its far end.
    SplitAllCriticalEdges(function);
    dominators.recalculate(function);
    LoopInfo loops(dominators);
    hasLoops = !loops.empty();
    for (Loop *loop : loops.getLoopsInPreorder())
      if (BasicBlock *before = loop->getLoopPreheader())
        before->splitBasicBlock(before->getTerminator());
    dominators.recalculate(function);
    postDominators.recalculate(function);
    append_range(order, ReversePostOrderTraversal<BasicBlock *>(&body));
  }

  bool run(BasicBlock &from) {
    if (!findVariation())
      return false;
    Walk together;
    from.getTerminator()->setSuccessor(0, target(together, &body));
    walk(together);
    if (size > maxResultInstructions)
      return false;
    EliminateUnreachableBlocks(function);
    return jammedLoads > 0 || regions.empty();
  }

private:
  static constexpr unsigned maxResultInstructions = 12000;

  unsigned variationOf(const Value *value) const { return variation.lookup(value); }

  void mark(const Value *value, unsigned how) {
    changed |= (how & ~variationOf(value)) != 0;
    variation[value] |= how;
  }

  BasicBlock *after(BasicBlock *block) {
    DomTreeNode *next = postDominators[block]->getIDom();
    return next ? next->getBlock() : nullptr;
  }

  /// Grows upwards until it holds the whole of any loop that the copies may leave at different times.
  bool addRegion(BasicBlock *branch) {
    BasicBlock *join = after(branch);
    for (BasicBlock *top = branch; join; top = dominators[top]->getIDom()->getBlock()) {
      if (!dominators.dominates(&body, top) || !after(top))
        return false;
      join = postDominators.findNearestCommonDominator(
          join, regions.contains(top) ? regions[top].join : after(top));
      if (!join)
        return false;
      Region region = {join, {}, top != branch || regions.lookup(top).isAlwaysSerial};
      for (SmallVector<BasicBlock *> pending(successors(top)); !pending.empty();)
        if (BasicBlock *block = pending.pop_back_val();
            block != join && region.blocks.insert(block).second)
          append_range(pending, successors(block));
      if (all_of(successors(top), [](BasicBlock *next) { return next->getSinglePredecessor(); }) &&
          none_of(region.blocks,
                  [&](BasicBlock *block) { return dominators.dominates(block, top); })) {
        markResults(region);
        regions[top] = std::move(region);
        return true;
      }
    }
    return false;
  }

  void markResults(const Region &region) {
    for (PHINode &phi : region.join->phis())
      mark(&phi, Varies | Suspect);
    for (BasicBlock *block : region.blocks)
      for (Instruction &instruction : *block)
        if (any_of(instruction.uses(), [&](Use &use) {
              auto *phi = dyn_cast<PHINode>(use.getUser());
              return !region.blocks.contains(phi ? phi->getIncomingBlock(use)
                                                 : cast<Instruction>(use.getUser())->getParent());
            }))
          mark(&instruction, Varies | Suspect);
  }

  bool findVariation() {
    SmallPtrSet<BasicBlock *, 8> divergent;
    for (changed = true; std::exchange(changed, false);)
      for (BasicBlock *block : order)
        for (Instruction &instruction : *block) {
          unsigned how = 0;
          for (Value *operand : instruction.operand_values())
            how |= variationOf(operand);
          for (unsigned along = 0; along < 2; ++along)
            if (VariantBuilder::findCoordinateAxis(&instruction) == mapping.axes[along] &&
                mapping.tile[along] > 1)
              how |= along == 0 ? ByColumn : ByRow;
          if (how && instruction.mayReadFromMemory())
            how |= instruction.hasMetadata(LLVMContext::MD_invariant_load) ? ByData : Suspect;
          mark(&instruction, needsOwner(instruction) ? Varies | Suspect : how);
          if (how && instruction.isTerminator() && divergent.insert(block).second &&
              !addRegion(block))
            return false;
        }
    return true;
  }

  /// The first copy in which `value` is the same as in `copy`.
  unsigned representative(const Value *value, unsigned copy) const {
    unsigned column = copy % mapping.tile[0];
    return (variationOf(value) & ByColumn ? column : 0) +
           (variationOf(value) & ByRow ? copy - column : 0);
  }

  AllocaInst *slot(Value *value, unsigned copy, bool isIncoming = false) {
    AllocaInst *&slot = slots[{value, 2 * representative(value, copy) + isIncoming}];
    if (!slot)
      slot = IRBuilder<>(&function.front().front()).CreateAlloca(value->getType());
    return slot;
  }

  Value *read(Value *value, unsigned copy) {
    if (!isa<Instruction>(value))
      return value;
    Value *&local = locals[{value, representative(value, copy)}];
    if (!local)
      local = builder.CreateLoad(value->getType(), slot(value, copy));
    return local;
  }

  BasicBlock *newBlock() { return BasicBlock::Create(function.getContext(), "", &function); }

  BasicBlock *target(Walk &walk, BasicBlock *old) {
    BasicBlock *&block = walk.blocks[old];
    if (!block) {
      block = newBlock();
      walk.pending.push_back(old);
    }
    return block;
  }

  Instruction *cloneFor(Instruction &instruction, unsigned copy) {
    Instruction *clone = instruction.clone();
    for (Use &operand : clone->operands())
      operand.set(read(operand, copy));
    ++size;
    return clone;
  }

  Value *insertIfOwned(Instruction *clone, unsigned copy) {
    BasicBlock *before = builder.GetInsertBlock(), *owned = newBlock(), *next = newBlock();
    builder.CreateCondBr(copies[copy].isOwned, owned, next);
    clone->insertInto(owned, owned->end());
    IRBuilder<>(owned).CreateBr(next);
    builder.SetInsertPoint(next);
    if (clone->getType()->isVoidTy())
      return clone;
    PHINode *result = builder.CreatePHI(clone->getType(), 2);
    result->addIncoming(clone, owned);
    result->addIncoming(UndefValue::get(clone->getType()), before);
    return result;
  }

  /// Could it fault, or be undefined, on the values of a copy that is not owned?
  bool needsOwner(Instruction &instruction) {
    if (isa<NoAliasScopeDeclInst>(instruction))
      return false;
    return instruction.mayHaveSideEffects() ||
           ((instruction.mayReadFromMemory() || instruction.isIntDivRem()) &&
            !isSafeToSpeculativelyExecute(&instruction) &&
            any_of(instruction.operand_values(),
                   [&](Value *operand) { return variationOf(operand) & Suspect; }));
  }

  void emit(Instruction &instruction, const Walk &walk) {
    bool guarded = !walk.copy && needsOwner(instruction);
    jammedLoads += !walk.copy && isa<LoadInst>(instruction) && variationOf(&instruction);
    for (unsigned copy : copiesOf(walk)) {
      unsigned same = representative(&instruction, copy);
      if (!walk.copy && same != copy)
        continue;
      Value *result;
      if (std::optional<unsigned> axis = VariantBuilder::findCoordinateAxis(&instruction))
        result = copies[copy].coordinates[*axis];
      else if (isa<PHINode>(instruction))
        result = builder.CreateLoad(instruction.getType(), slot(&instruction, copy, true));
      else if (Instruction *clone = cloneFor(instruction, copy); guarded)
        result = insertIfOwned(clone, copy);
      else
        clone->insertInto(builder.GetInsertBlock(), builder.GetInsertBlock()->end()),
            result = clone;
      locals[{&instruction, same}] = result;
      if (instruction.isUsedOutsideOfBlock(instruction.getParent()))
        builder.CreateStore(result, slot(&instruction, copy));
    }
  }

  iota_range<unsigned> copiesOf(const Walk &walk) const {
    return walk.copy ? seq(*walk.copy, *walk.copy + 1) : seq<unsigned>(copies.size());
  }

  void emitTerminator(BasicBlock &block, Walk &walk) {
    Instruction *clone = cloneFor(*block.getTerminator(), walk.copy.value_or(0));
    for (unsigned i = 0; i < clone->getNumSuccessors(); ++i)
      clone->setSuccessor(i, target(walk, clone->getSuccessor(i)));
    clone->insertInto(builder.GetInsertBlock(), builder.GetInsertBlock()->end());
  }

  /// Lets copies that all branch the same way stay together.
  void branchIfAgreed(BranchInst &branch, Walk &together) {
    Value *all = builder.getTrue(), *any = builder.getFalse();
    for (unsigned copy : copiesOf(together)) {
      Value *condition = read(branch.getCondition(), copy);
      all = builder.CreateAnd(all, condition);
      any = builder.CreateOr(any, condition);
    }
    for (unsigned side = 0; side < 2; ++side) {
      Value *agreed = side == 0 ? all : builder.CreateNot(any);
      BasicBlock *otherwise = newBlock();
      // Otherwise, on random data, a warp would take all three paths. Loops with votes stay rolled.
      if (variationOf(&branch) & ByData && !hasLoops)
        agreed = builder.CreateIntrinsic(
            Intrinsic::nvvm_vote_all_sync,
            {builder.CreateIntrinsic(Intrinsic::nvvm_activemask, {}), agreed});
      builder.CreateCondBr(agreed, target(together, branch.getSuccessor(side)), otherwise);
      builder.SetInsertPoint(otherwise);
    }
  }

  void emitRegion(BasicBlock &top, const Region &region, Walk &together) {
    auto *branch = dyn_cast<BranchInst>(top.getTerminator());
    bool loads =
        any_of(region.blocks, [](BasicBlock *block) { return any_of(*block, IsaPred<LoadInst>); });
    if (branch && loads && !region.isAlwaysSerial && !(variationOf(branch) & Suspect))
      branchIfAgreed(*branch, together);
    auto atTop = locals;
    for (unsigned copy : copiesOf(together)) {
      BasicBlock *owned = newBlock(), *next = newBlock();
      builder.CreateCondBr(copies[copy].isOwned, owned, next);
      builder.SetInsertPoint(owned);
      Walk alone = {copy, {{region.join, next}}};
      locals = atTop;
      emitTerminator(top, alone);
      walk(alone);
      builder.SetInsertPoint(next);
    }
    builder.CreateBr(target(together, region.join));
  }

  void walk(Walk &walk) {
    while (!walk.pending.empty() && size <= maxResultInstructions) {
      BasicBlock &block = *walk.pending.pop_back_val();
      builder.SetInsertPoint(walk.blocks[&block]);
      locals.clear();
      for (Instruction &instruction : drop_end(block))
        if (!isa<AssumeInst>(instruction))
          emit(instruction, walk);
      for (BasicBlock *next : successors(&block))
        for (PHINode &phi : next->phis())
          for (unsigned copy : copiesOf(walk))
            if (walk.copy || representative(&phi, copy) == copy)
              builder.CreateStore(read(phi.getIncomingValueForBlock(&block), copy),
                                  slot(&phi, copy, true));
      if (auto region = regions.find(&block); !walk.copy && region != regions.end())
        emitRegion(block, region->second, walk);
      else
        emitTerminator(block, walk);
    }
  }

  Function &function;
  BasicBlock &body;
  const ThreadMapping &mapping;
  ArrayRef<ThreadCopy> copies;
  IRBuilder<> builder;
  DominatorTree dominators;
  PostDominatorTree postDominators;
  SmallVector<BasicBlock *> order;
  DenseMap<const Value *, unsigned> variation;
  DenseMap<BasicBlock *, Region> regions;
  DenseMap<std::pair<Value *, unsigned>, AllocaInst *> slots;
  /// The values that are at hand in the block being emitted.
  DenseMap<std::pair<Value *, unsigned>, Value *> locals;
  bool hasLoops = false, changed = false;
  unsigned size = 0, jammedLoads = 0;
};

} // namespace

bool interleaveThreads(VariantBuilder &variantBuilder, BasicBlock &body, BasicBlock &from,
                       const ThreadMapping &mapping, ArrayRef<ThreadCopy> copies) {
  // Local arrays would need a copy each.
  if (any_of(instructions(*variantBuilder.function), IsaPred<AllocaInst>))
    return false;
  return ThreadInterleaver(variantBuilder, body, mapping, copies).run(from);
}

} // namespace warpcc
