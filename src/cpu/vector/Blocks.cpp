// A block is a loop over its SIMD groups. At a barrier, or any other stop, a SIMD group saves what it still needs
// in its frame and returns the number of the stop, and once all SIMD groups have had their turn each goes
// on from there. That needs no stacks, and SIMD groups need not even stop at the same barrier.
#include "cpu/vector/SimdGroup.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace warpcc::cpu::vector {

/// In instructions.
constexpr unsigned maxInstructionsWithAliasScopes = 2000;

/// Scalars that follow from the arguments and the launch in a few steps take no room in the frame.
static bool isRecomputed(const Value *value, unsigned depth = 0) {
  constexpr unsigned maxStepCount = 6;
  const auto *step = dyn_cast<Instruction>(value);
  if (!step)
    return true;
  bool isCheap = isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst>(step)
                     ? !step->getType()->isVectorTy() && !step->isIntDivRem()
                     : step->hasMetadata(LLVMContext::MD_invariant_load);
  return isCheap && depth < maxStepCount &&
         all_of(step->operands(), [&](const Value *each) { return isRecomputed(each, depth + 1); });
}

static Value *recompute(Value *value, Instruction *before) {
  auto *step = dyn_cast<Instruction>(value);
  if (!step)
    return value;
  Instruction *copy = step->clone();
  for (Use &operand : copy->operands())
    operand = recompute(operand, before);
  return IRBuilder<>(before).Insert(copy);
}

static void keepInFrame(SimdGroup &simdGroup, Instruction &value, ArrayRef<Use *> uses) {
  const DataLayout &layout = value.getDataLayout();
  Align alignment = std::min(layout.getPrefTypeAlign(value.getType()), simdGroupAlignment);
  uint64_t offset = alignTo(simdGroup.frameBytes, alignment);
  simdGroup.frameBytes = offset + layout.getTypeAllocSize(value.getType());
  auto slot = [&](IRBuilder<> &ir) {
    return ir.CreateConstInBoundsGEP1_64(ir.getInt8Ty(), simdGroup.function->getArg(Frame), offset);
  };
  for (Use *use : uses)
    replaceUse(*use, [&](Instruction *before) {
      IRBuilder<> ir(before);
      return ir.CreateAlignedLoad(value.getType(), slot(ir), alignment);
    });
  IRBuilder<> ir(isa<PHINode>(value) ? &*value.getParent()->getFirstInsertionPt()
                                     : value.getNextNode());
  ir.CreateAlignedStore(&value, slot(ir), alignment);
}

void suspendAtStops(SimdGroup &simdGroup, PassRunner &passes) {
  Function &function = *simdGroup.function;
  Value *marker = stopMarker(*function.getParent()).getCallee();
  simdGroup.hasStops = !marker->use_empty();
  if (!simdGroup.hasStops)
    return;
  // A loop's result is then saved once, after the loop.
  passes.run(function, "instcombine,lcssa");
  BasicBlock &entry = function.getEntryBlock();
  for (Instruction *instruction : snapshot(function))
    if (isa<AllocaInst>(instruction))
      instruction->moveBefore(entry.begin());
  BasicBlock *start = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  auto *dispatch = SwitchInst::Create(function.getArg(Resume), start, marker->getNumUses());
  ReplaceInstWithInst(entry.getTerminator(), dispatch);

  for (Instruction *stop : snapshot(function)) {
    if (!is_contained(stop->operands(), marker))
      continue;
    ConstantInt *number = IRBuilder<>(stop).getInt32(dispatch->getNumCases() + 1);
    BasicBlock *before = stop->getParent();
    dispatch->addCase(number, before->splitBasicBlock(stop));
    ReplaceInstWithInst(before->getTerminator(), ReturnInst::Create(stop->getContext(), number));
    stop->eraseFromParent();
  }

  // Saving a value changes the operands of others, so what can be computed again goes first.
  DominatorTree dominators(function);
  forEachStrandedValue(function, dominators, [&](Instruction &value, ArrayRef<Use *> uses) {
    if (isRecomputed(&value))
      for (Use *use : uses)
        replaceUse(*use, [&](Instruction *before) { return recompute(&value, before); });
  });
  forEachStrandedValue(function, dominators, [&](Instruction &value, ArrayRef<Use *> uses) {
    keepInFrame(simdGroup, value, uses);
  });
  simdGroup.frameBytes = alignTo(simdGroup.frameBytes, simdGroupAlignment);
  passes.analyses().invalidate(function, PreservedAnalyses::none());
}

/// Opens a loop that runs at least once, and moves the builder into it.
static IrValue openLoop(DeviceBuilder &ir, Value *count) {
  auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, ir.GetInsertPoint());
  ir.SetInsertPoint(body);
  return ir.term(index);
}

static Value *reserve(DeviceBuilder &ir, uint64_t bytes) {
  AllocaInst *memory = ir.temporary(ArrayType::get(ir.getInt8Ty(), bytes));
  memory->setAlignment(simdGroupAlignment);
  return memory;
}

/// Opens a loop with a turn for each barrier. It goes on while something sets the returned flag.
static Value *openRounds(DeviceBuilder &ir, Value *signals) {
  Value *anyWaits = ir.temporary(ir.getInt1Ty());
  Value *votes = ir.CreatePtrAdd(signals, ir.getInt64(offsetof(SimdGroupSignals, votes)));
  ir.CreateStore(ir.getInt32(0), votes);
  BasicBlock *round = ir.GetInsertBlock()->splitBasicBlock(ir.GetInsertPoint());
  BasicBlock *done = round->splitBasicBlock(round->begin());
  round->getTerminator()->eraseFromParent();
  ir.SetInsertPoint(round);
  ir.CreateStore(ir.CreateLoad(ir.getInt32Ty(), votes),
                 ir.CreatePtrAdd(signals, ir.getInt64(offsetof(SimdGroupSignals, lastVotes))));
  ir.CreateStore(ir.getInt32(0), votes);
  ir.CreateStore(ir.getFalse(), anyWaits);
  LoadInst *again = ir.CreateLoad(ir.getInt1Ty(), anyWaits);
  ir.CreateCondBr(again, round, done);
  ir.SetInsertPoint(again);
  return anyWaits;
}

Function *addBlockLoop(Lowering &lowering, const SimdGroup &simdGroup) {
  LLVMContext &context = lowering.module.getContext();
  Type *word = Type::getInt32Ty(context), *pointer = PointerType::getUnqual(context);
  Function *function = Function::Create(
      FunctionType::get(Type::getVoidTy(context), {pointer, pointer, word, word}, false),
      GlobalValue::InternalLinkage, "", lowering.module);
  Value *params = function->getArg(0), *places = function->getArg(1);
  Value *simdGroupCount = function->getArg(2), *blockCount = function->getArg(3);
  DeviceBuilder ir(lowering,
                   ReturnInst::Create(context, BasicBlock::Create(context, "", function)));
  uint64_t slots = simdGroup.hasStops ? maxSimdGroups(simdGroup.width) : 1;
  // Idle lanes may read a little past either end.
  Value *locals =
      ir.offsetBy(reserve(ir, slots * simdGroup.localBytes + 2 * maxOverrun), ir.word(maxOverrun));
  Value *frames = reserve(ir, slots * simdGroup.frameBytes);
  Value *resumes = reserve(ir, slots * 2), *signals = reserve(ir, sizeof(SimdGroupSignals));
  Value *blockIdx = ir.contextAddress(CONTEXT(block.blockIdx.x).offset);
  IrValue firstBlock = ir.term(ir.CreateLoad(word, blockIdx));

  IrValue block = firstBlock + openLoop(ir, blockCount);
  // For the runtime's reports. With volatile, the optimiser cannot put it off until after the loop.
  if (simdGroup.layout != SimdGroupLayout::Grid)
    ir.CreateStore(block, blockIdx, /*isVolatile=*/true);
  Value *anyWaits = nullptr;
  if (simdGroup.hasStops) {
    ir.CreateMemSet(resumes, ir.getInt8(0), slots * 2, simdGroupAlignment);
    anyWaits = openRounds(ir, signals);
  }
  IrValue index = openLoop(ir, ir.term(simdGroupCount).resize(64));
  auto place = [&](size_t field) {
    return ir.term(
        ir.CreateLoad(word, ir.offsetBy(places, index * sizeof(SimdGroupPlace) + field)));
  };
  IrValue slot = simdGroup.hasStops ? index : index.like(0), resume = ir.word(0);
  Value *resumeSlot = ir.offsetBy(resumes, slot * 2);
  if (simdGroup.hasStops) {
    resume = ir.term(ir.CreateLoad(ir.getInt16Ty(), resumeSlot)).resize(32, true);
    ir.SetInsertPoint(
        SplitBlockAndInsertIfThen(resume != simdGroupFinished, ir.GetInsertPoint(), false));
  }
  IrValue lanes = place(offsetof(SimdGroupPlace, lanes));
  if (simdGroup.layout == SimdGroupLayout::Grid)
    lanes = firstLanes(ir.load(CONTEXT(block.gridDim.x)) * ir.load(CONTEXT(block.blockDim.x)) -
                           block * simdGroup.width,
                       simdGroup.width);
  CallInst *call =
      ir.CreateCall(simdGroup.function,
                    {params, block, place(offsetof(SimdGroupPlace, column)),
                     place(offsetof(SimdGroupPlace, row)), place(offsetof(SimdGroupPlace, plane)),
                     lanes.resize(64), ir.offsetBy(locals, slot * simdGroup.localBytes),
                     ir.offsetBy(frames, slot * simdGroup.frameBytes), signals, resume});
  if (simdGroup.hasStops) {
    ir.CreateStore(ir.term(call).resize(16), resumeSlot);
    ir.CreateStore((ir.term(call) != simdGroupFinished) |
                       ir.term(ir.CreateLoad(ir.getInt1Ty(), anyWaits)),
                   anyWaits);
  }
  // The inliner takes quadratic time to keep these promises.
  if (simdGroup.function->getInstructionCount() > maxInstructionsWithAliasScopes)
    for (SimdGroupArgument pointer : {Params, Frame})
      simdGroup.function->removeParamAttr(pointer, Attribute::NoAlias);
  InlineFunctionInfo info;
  InlineFunction(*call, info, false, nullptr, /*InsertLifetime=*/false);
  return function;
}

} // namespace warpcc::cpu::vector
