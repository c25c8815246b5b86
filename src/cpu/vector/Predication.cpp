// Control flow for a SIMD group. Each block has a variable with the mask of the lanes that wait for it, and
// each phi a variable for what they bring. A branch adds its lanes to those of its targets, and the
// SIMD group moves on to the first block that may have any. The variables then become SSA values again.
#include "cpu/vector/Widener.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace warpcc::cpu::vector {

Widener::Widener(const SimdGroup &simdGroup, const Divergence &divergence)
    : simdGroup(simdGroup), divergence(divergence), width(simdGroup.width),
      layout(simdGroup.function->getDataLayout()), ir(simdGroup.function->getContext()) {}

BasicBlock *Widener::newBlock() { return BasicBlock::Create(ir.getContext(), "", function); }

AllocaInst *Widener::temporary(Type *type) {
  return new AllocaInst(type, 0, nullptr, Align(32), "", function->getEntryBlock().begin());
}

Value *Widener::branch(Value *condition, function_ref<Value *()> usual,
                       function_ref<Value *()> otherwise) {
  if (condition == ir.getTrue())
    return usual();
  BasicBlock *first = newBlock(), *second = newBlock(), *join = newBlock();
  ir.CreateCondBr(condition, first, second,
                  MDBuilder(ir.getContext()).createBranchWeights(/*TrueWeight=*/255, 1));
  auto emitSide = [&](BasicBlock *start, function_ref<Value *()> side) {
    ir.SetInsertPoint(start);
    Value *result = side();
    return std::pair(result, ir.CreateBr(join)->getParent());
  };
  std::array sides = {emitSide(first, usual), emitSide(second, otherwise)};
  ir.SetInsertPoint(join);
  if (!sides[0].first || sides[0].first->getType()->isVoidTy())
    return nullptr;
  PHINode *result = ir.CreatePHI(sides[0].first->getType(), 2);
  for (auto [value, end] : sides)
    result->addIncoming(value, end);
  return result;
}

void Widener::goTo(BasicBlock *block) {
  if (block)
    ir.CreateBr(stations.at(block).guard);
  else
    ir.CreateRet(ir.getInt32(simdGroupFinished));
}

/// Otherwise what the lanes brought would seem to be needed in a loop's next turn.
void Widener::clearStation(BasicBlock &block) {
  ir.CreateStore(ir.getIntN(width, 0), stations.at(&block).mask);
  for (PHINode &phi : block.phis())
    ir.CreateStore(PoisonValue::get(phiSlots.at(&phi)->getAllocatedType()), phiSlots.at(&phi));
}

void Widener::sendLanes(BasicBlock &from, BasicBlock &to, Value *lanes) {
  bool joinsOthers = divergence.mayWait(&from, &to);
  for (PHINode &phi : to.phis()) {
    AllocaInst *slot = phiSlots.at(&phi);
    Value *incoming = phi.getIncomingValueForBlock(&from);
    Value *value = isVarying(&phi) ? vector(incoming) : scalar(incoming);
    if (joinsOthers)
      value = ir.CreateSelect(toConditions(lanes), value, ir.CreateLoad(value->getType(), slot));
    ir.CreateStore(value, slot);
  }
  AllocaInst *slot = stations.at(&to).mask;
  ir.CreateStore(joinsOthers ? ir.CreateOr(lanes, ir.CreateLoad(lanes->getType(), slot)) : lanes,
                 slot);
}

void Widener::emitTerminator(BasicBlock &block) {
  auto *jump = dyn_cast<BranchInst>(block.getTerminator());
  auto sendAll = [&](BasicBlock *target) {
    sendLanes(block, *target, mask);
    if (BasicBlock *next = divergence.next(&block, target); next != target)
      goTo(next);
    else
      ir.CreateBr(stations.at(target).body);
  };
  if (isa<UnreachableInst>(block.getTerminator())) {
    ir.CreateUnreachable();
  } else if (!jump) {
    goTo(divergence.next(&block, {}));
  } else if (all_equal(successors(jump))) {
    sendAll(jump->getSuccessor(0));
  } else if (isVarying(jump)) {
    Value *known = scalarMaskOf(jump->getCondition());
    IrValue taken = term(known ? known : toMask(vector(jump->getCondition())));
    sendLanes(block, *jump->getSuccessor(0), taken & term(mask));
    sendLanes(block, *jump->getSuccessor(1), ~taken & term(mask));
    goTo(divergence.next(&block, to_vector(successors(jump))));
  } else {
    BranchInst *copy = ir.CreateCondBr(scalar(jump->getCondition()), newBlock(), newBlock());
    for (unsigned side : {0, 1}) {
      ir.SetInsertPoint(copy->getSuccessor(side));
      sendAll(jump->getSuccessor(side));
    }
  }
}

void Widener::emitBlock(BasicBlock &block) {
  const MaskedBlock &station = stations.at(&block);
  BasicBlock *skip = newBlock();
  ir.SetInsertPoint(station.guard);
  ir.CreateCondBr(term(ir.CreateLoad(ir.getIntNTy(width), station.mask)) != 0, station.body, skip);
  ir.SetInsertPoint(skip);
  clearStation(block);
  goTo(divergence.next(&block, {}));

  ir.SetInsertPoint(station.body);
  mask = ir.CreateLoad(ir.getIntNTy(width), station.mask);
  for (PHINode &phi : block.phis())
    values[&phi] = ir.CreateLoad(phiSlots.at(&phi)->getAllocatedType(), phiSlots.at(&phi));
  clearStation(block);
  for (Instruction &instruction : block)
    if (!isa<PHINode>(instruction) && !instruction.isTerminator()) {
      Value *result = emit(instruction);
      // What follows from the lane's number alone, such as a shuffle's pattern, is a constant.
      auto *wide = isVarying(&instruction) ? dyn_cast_or_null<Instruction>(result) : nullptr;
      Constant *folded =
          wide && !isa<PHINode>(wide) ? ConstantFoldInstruction(wide, layout) : nullptr;
      values[&instruction] = folded ? folded : result;
    }
  emitTerminator(block);
}

static Instruction *placeOf(Use &use) {
  auto *phi = dyn_cast<PHINode>(use.getUser());
  return phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser());
}

void replaceUse(Use &use, function_ref<Value *(Instruction *)> make) {
  Value *value = make(placeOf(use));
  if (auto *phi = dyn_cast<PHINode>(use.getUser()))
    phi->setIncomingValueForBlock(phi->getIncomingBlock(use), value);
  else
    use = value;
}

void forEachStrandedValue(Function &function, const DominatorTree &dominators,
                          function_ref<void(Instruction &, ArrayRef<Use *>)> repair) {
  for (Instruction *instruction : snapshot(function)) {
    auto stranded = filter_to_vector(make_pointer_range(instruction->uses()), [&](Use *use) {
      return !dominators.dominates(instruction, *use);
    });
    if (!stranded.empty())
      repair(*instruction, stranded);
  }
}

/// A block can now be reached on a path that skips one that dominated it, but then has no lanes.
void Widener::restoreDominance() {
  removeUnreachableBlocks(*function);
  DominatorTree dominators(*function);
  forEachStrandedValue(*function, dominators, [&](Instruction &value, ArrayRef<Use *> uses) {
    AllocaInst *slot = temporary(value.getType());
    BasicBlock *top = value.getParent();
    for (Use *use : uses) {
      top = dominators.findNearestCommonDominator(top, placeOf(*use)->getParent());
      replaceUse(*use, [&](Instruction *before) {
        return IRBuilder<>(before).CreateLoad(value.getType(), slot);
      });
    }
    ir.SetInsertPoint(top->getTerminator());
    ir.CreateStore(PoisonValue::get(value.getType()), slot);
    ir.SetInsertPoint(value.getParent()->getTerminator());
    ir.CreateStore(&value, slot);
  });
}

Function *Widener::run() {
  Function &thread = *simdGroup.function;
  SmallVector<Type *> types(thread.getFunctionType()->params());
  types[Lanes] = ir.getInt64Ty();
  function = Function::Create(FunctionType::get(ir.getInt32Ty(), types, false),
                              GlobalValue::InternalLinkage, "simd.group", thread.getParent());
  function->setAttributes(thread.getAttributes().removeParamAttributes(ir.getContext(), Lanes));
  function->addParamAttr(Frame, Attribute::NoAlias);
  for (auto [from, to] : zip(thread.args(), function->args()))
    values[&from] = &to;
  values[thread.getArg(Lanes)] = laneNumbers();

  ir.SetInsertPoint(newBlock());
  for (BasicBlock *block : divergence.order()) {
    stations[block] = {newBlock(), newBlock(), temporary(ir.getIntNTy(width))};
    for (PHINode &phi : block->phis())
      phiSlots[&phi] = temporary(isVarying(&phi) ? wideType(phi.getType()) : phi.getType());
    clearStation(*block);
  }
  const MaskedBlock &start = stations.at(&thread.getEntryBlock());
  IrValue lanes = term(function->getArg(Lanes)).resize(width);
  ir.CreateStore(simdGroup.layout == SimdGroupLayout::WholeWarps ? lanes.like(-1) : lanes,
                 start.mask);
  ir.CreateBr(start.body);
  for (BasicBlock *block : divergence.order())
    emitBlock(*block);
  restoreDominance();
  return function;
}

Function *widen(const SimdGroup &simdGroup, const Divergence &divergence) {
  return Widener(simdGroup, divergence).run();
}

} // namespace warpcc::cpu::vector
