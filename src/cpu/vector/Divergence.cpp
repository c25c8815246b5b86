// Blocks are put in an order in which only a loop's back edge leads backwards, and the SIMD group always
// serves the lanes that are furthest behind. Following the blocks at which lanes may be waiting
// answers two questions at once. It says where the SIMD group goes after each branch, so that a branch
// that all lanes take alike stays a jump. And it says where lanes meet that came by different ways:
// there, and only there, a phi of uniform values varies.
#include "cpu/vector/Divergence.h"

#include "cpu/Convergence.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc::cpu::vector {

Divergence::Divergence(const SimdGroup &simdGroup)
    : simdGroup(simdGroup), blocks(programOrder(*simdGroup.function)) {
  for (auto [rank, block] : enumerate(blocks))
    ranks[block] = rank;
  waiting.assign(blocks.size(), BitVector(blocks.size()));
  varying.insert(simdGroup.function->getArg(Lanes));
  for (bool changed = true; std::exchange(changed, false);)
    for (BasicBlock *block : blocks) {
      for (Instruction &instruction : *block)
        if (!isVarying(&instruction) && varies(instruction))
          changed |= varying.insert(&instruction).second;
      changed |= flow(block, {});
      if (isVarying(block->getTerminator()))
        changed |= flow(block, to_vector(successors(block)));
      else
        for (BasicBlock *target : successors(block))
          changed |= flow(block, target);
    }
}

BitVector Divergence::occupied(const BasicBlock *block, ArrayRef<BasicBlock *> targets) const {
  BitVector all = waiting[ranks.at(block)];
  for (BasicBlock *target : targets)
    all.set(ranks.at(target));
  return all;
}

BasicBlock *Divergence::next(const BasicBlock *block, ArrayRef<BasicBlock *> targets) const {
  int first = occupied(block, targets).find_first();
  return first < 0 ? nullptr : blocks[first];
}

SmallVector<BasicBlock *> Divergence::waitingDuring(const BasicBlock *block) const {
  return map_to_vector(waiting[ranks.at(block)].set_bits(),
                       [&](unsigned rank) { return blocks[rank]; });
}

bool Divergence::flow(const BasicBlock *block, ArrayRef<BasicBlock *> targets) {
  BitVector left = occupied(block, targets);
  int first = left.find_first();
  if (first < 0 || !left.reset(first).test(waiting[first]))
    return false;
  waiting[first] |= left;
  return true;
}

/// Whether the value is the lane's number plus a uniform multiple of the SIMD group's width.
bool Divergence::countsLanes(const Value *value) const {
  if (value == simdGroup.function->getArg(Lanes))
    return true;
  const Value *a = nullptr, *b = nullptr;
  if (match(value, m_ZExtOrSExt(m_Value(a))))
    return countsLanes(a);
  if (!match(value, m_AddLike(m_Value(a), m_Value(b))))
    return false;
  if (isVarying(b))
    std::swap(a, b);
  return !isVarying(b) && countsLanes(a) &&
         computeKnownBits(b, simdGroup.function->getDataLayout()).countMinTrailingZeros() >=
             Log2_32(simdGroup.width);
}

/// A warp's index, for example, or a test of it.
bool Divergence::ignoresLane(const Instruction &instruction) const {
  const APInt *constant = nullptr;
  if (instruction.getNumOperands() != 2 || !match(instruction.getOperand(1), m_APInt(constant)) ||
      !countsLanes(instruction.getOperand(0)))
    return false;
  unsigned laneBits = Log2_32(simdGroup.width);
  if (const auto *test = dyn_cast<ICmpInst>(&instruction)) {
    CmpInst::Predicate predicate = test->getPredicate();
    return (ICmpInst::isLT(predicate) && constant->countr_zero() >= laneBits) ||
           (ICmpInst::isGT(predicate) && constant->countr_one() >= laneBits);
  }
  return match(&instruction, m_Shr(m_Value(), m_Value()))
             ? constant->uge(laneBits)
             : instruction.getOpcode() == Instruction::And && constant->countr_zero() >= laneBits;
}

bool Divergence::varies(const Instruction &instruction) const {
  if (const auto *phi = dyn_cast<PHINode>(&instruction))
    if (any_of(phi->blocks(), [&](BasicBlock *from) { return mayWait(from, phi->getParent()); }))
      return true;
  if (const CallInst *call = asCallOf(instruction, PRIMITIVE(warp))) {
    auto op = operationOf<WarpOp>(*call);
    return op == WarpOp::Match || isVarying(call->getArgOperand(1)) ||
           isVarying(call->getArgOperand(3));
  }
  if (isCollective(instruction))
    return false;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) ||
      (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)))
    return true;
  return any_of(instruction.operands(), [&](const Value *each) { return isVarying(each); }) &&
         !ignoresLane(instruction);
}

/// The steps from `phi` to `value`, last first, if each adds something uniform.
static std::optional<SmallVector<Instruction *>> uniformSteps(const Divergence &divergence,
                                                              PHINode &phi, Value *value) {
  SmallVector<Instruction *> steps;
  auto isVarying = [&](const Value *each) { return divergence.isVarying(each); };
  while (value != &phi) {
    auto *step = dyn_cast<Instruction>(value);
    if (!step || count_if(step->operands(), isVarying) != 1 ||
        !(isa<GetElementPtrInst>(step) ? isVarying(step->getOperand(0))
                                       : step->getOpcode() == Instruction::Add))
      return std::nullopt;
    steps.push_back(step);
    value = *find_if(step->operands(), isVarying);
  }
  return steps;
}

/// A counter that starts differently in each lane, but moves alike, becomes its start plus a uniform
/// counter. That one needs no vector, and the addresses made from it can be seen to be consecutive.
///
///   for (i = thread; ...; i += step)      ->      for (k = 0; ...; k += step) { i = thread + k;
bool splitInductions(const Divergence &divergence) {
  for (BasicBlock *header : divergence.order())
    for (PHINode &phi : header->phis()) {
      if (!divergence.isVarying(&phi) || phi.getNumIncomingValues() != 2)
        continue;
      unsigned back = divergence.comesBefore(phi.getIncomingBlock(0), header);
      BasicBlock *latch = phi.getIncomingBlock(back);
      if (divergence.comesBefore(latch, header))
        continue;
      auto steps = uniformSteps(divergence, phi, phi.getIncomingValue(back));
      if (!steps)
        continue;
      IRBuilder<> ir(&phi);
      bool isPointer = phi.getType()->isPointerTy();
      PHINode *distance = ir.CreatePHI(isPointer ? ir.getInt64Ty() : phi.getType(), 2);
      ir.SetInsertPoint(latch->getTerminator());
      Value *further = distance;
      for (Instruction *step : *steps)
        further = ir.CreateAdd(
            further, isPointer ? emitGEPOffset(&ir, header->getDataLayout(), step, true)
                               : step->getOperand(divergence.isVarying(step->getOperand(0))));
      distance->addIncoming(Constant::getNullValue(distance->getType()),
                            phi.getIncomingBlock(1 - back));
      distance->addIncoming(further, latch);
      ir.SetInsertPoint(header->getFirstInsertionPt());
      Value *start = phi.getIncomingValue(1 - back);
      phi.replaceAllUsesWith(isPointer ? ir.CreatePtrAdd(start, distance)
                                       : ir.CreateAdd(start, distance));
      phi.eraseFromParent();
      return true;
    }
  return false;
}

} // namespace warpcc::cpu::vector
