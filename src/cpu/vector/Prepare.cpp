// Brings one thread's code into the form that the other steps expect: a single function that takes
// its position as arguments, with scalar types, two-way branches, and loops that have one back edge
// and pass their results through phis. Whatever LLVM can simplify here need not be widened.
#include "cpu/vector/SimdGroup.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace warpcc::cpu::vector {

/// In instructions. Vector code takes the back end several times as long as scalar code.
constexpr unsigned maxInstructionsBeforeCleanup = 60000, maxKernelInstructions = 6000,
                   maxUnrolledInstructions = 1200;
constexpr unsigned maxInliningDepth = 64;

/// Returns the call of `entry` that is its body.
static CallInst *createThread(SimdGroup &simdGroup, Function &entry) {
  IRBuilder<> ir(entry.getContext());
  SmallVector<Type *> types(ArgumentCount, ir.getInt32Ty());
  for (SimdGroupArgument pointer : {Params, Locals, Frame, Signals})
    types[pointer] = ir.getPtrTy();
  simdGroup.function = Function::Create(FunctionType::get(ir.getVoidTy(), types, false),
                                        GlobalValue::InternalLinkage, "thread", entry.getParent());
  simdGroup.function->addParamAttr(Params, Attribute::NoAlias);
  simdGroup.function->addParamAttr(Params, Attribute::ReadOnly);
  simdGroup.function->setConvergent();
  ir.SetInsertPoint(BasicBlock::Create(ir.getContext(), "", simdGroup.function));
  CallInst *call = ir.CreateCall(&entry, simdGroup.function->getArg(Params));
  ir.CreateRetVoid();
  return call;
}

static std::optional<Obstacle> inlineEverything(CallInst &root) {
  SmallVector<std::pair<CallBase *, SmallVector<Function *>>> calls = {{&root, {}}};
  for (unsigned size = 0; !calls.empty();) {
    auto [call, callers] = calls.pop_back_val();
    Function *callee = call->getCalledFunction();
    if (!callee)
      return Obstacle{"calls a function through a pointer", call};
    if (callee->isDeclaration())
      continue;
    if (is_contained(callers, callee) || callers.size() > maxInliningDepth)
      return Obstacle{"is recursive", call};
    if (callee->isInterposable())
      return Obstacle{"calls a function that another object may replace", call};
    InlineFunctionInfo info;
    size += callee->getInstructionCount();
    if (size > maxInstructionsBeforeCleanup || !InlineFunction(*call, info).isSuccess())
      return Obstacle{"is too large"};
    callers.push_back(callee);
    for (CallBase *inner : info.InlinedCallSites)
      calls.emplace_back(inner, callers);
  }
  return std::nullopt;
}

/// Lanes that move in step need no positions to meet at.
static void adaptPrimitives(Lowering &lowering, SimdGroup &simdGroup) {
  for (Instruction *instruction : snapshot(*simdGroup.function)) {
    instruction->dropDbgRecords();
    instruction->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    if (isa<StoreInst>(instruction) && contextOffset(instruction) == CONTEXT(position).offset) {
      instruction->eraseFromParent();
    } else if (isCollective(*instruction)) {
      cast<CallInst>(instruction)->getCalledFunction()->setConvergent();
      if (asCallOf(*instruction, PRIMITIVE(converge)))
        instruction->setOperand(0, Constant::getNullValue(instruction->getOperand(0)->getType()));
    } else if (const CallInst *call = asCallOf(*instruction, PRIMITIVE(__assertfail))) {
      DeviceBuilder ir(lowering, instruction);
      ir.call(PRIMITIVE(report_assertion), call->getArgOperand(0), call->getArgOperand(1),
              call->getArgOperand(2), call->getArgOperand(3));
      ir.call(PRIMITIVE(fail_assertion));
      instruction->eraseFromParent();
    } else if (asCallOf(*instruction, PRIMITIVE(exit))) {
      BasicBlock *block = instruction->getParent();
      block->splitBasicBlock(instruction);
      ReplaceInstWithInst(block->getTerminator(), ReturnInst::Create(block->getContext()));
    }
  }
  removeUnreachableBlocks(*simdGroup.function);
}

/// PTX's vector loads and stores arrive as one long integer, and short copies as calls.
static void splitIntoWords(Function &function) {
  constexpr unsigned maxCopyBytes = 64;
  for (Instruction *instruction : snapshot(function)) {
    IRBuilder<> ir(instruction);
    auto loadWords = [&](Value *pointer, uint64_t bytes) {
      Terms words;
      for (unsigned index : seq<unsigned>(bytes / 4))
        words.emplace_back(
            ir, ir.CreateLoad(ir.getInt32Ty(),
                              ir.CreateConstInBoundsGEP1_32(ir.getInt32Ty(), pointer, index)));
      return words;
    };
    auto storeWord = [&](Value *word, Value *pointer, unsigned index) {
      ir.CreateStore(word, ir.CreateConstInBoundsGEP1_32(ir.getInt32Ty(), pointer, index));
    };
    if (instruction->isVolatile() || instruction->isAtomic())
      continue;
    if (auto *copy = dyn_cast<MemIntrinsic>(instruction)) {
      uint64_t bytes = copy->getLengthInBytes().value_or(APInt(64, 1)).getZExtValue();
      auto *transfer = dyn_cast<MemTransferInst>(copy);
      if (bytes % 4 || bytes > maxCopyBytes || copy->getDestAlign().valueOrOne() < 4 ||
          (transfer && transfer->getSourceAlign().valueOrOne() < 4))
        continue;
      Terms words =
          transfer ? loadWords(transfer->getSource(), bytes)
                   : Terms(bytes / 4, IrValue(ir, copy->getArgOperand(1)).resize(32) * 0x1010101);
      for (auto [index, word] : enumerate(words))
        storeWord(word, copy->getDest(), index);
    } else if (!isa<LoadInst, StoreInst>(instruction) ||
               !getLoadStoreType(instruction)->isIntegerTy(128) ||
               getLoadStoreAlignment(instruction) < 4) {
      continue;
    } else if (auto *store = dyn_cast<StoreInst>(instruction)) {
      for (unsigned index : seq(4))
        storeWord(IrValue(ir, store->getValueOperand()).part(index, 32), store->getPointerOperand(),
                  index);
    } else {
      instruction->replaceAllUsesWith(concatenate(loadWords(instruction->getOperand(0), 16)));
    }
    instruction->eraseFromParent();
  }
}

/// These hints speak of one thread, and would be wrong for a SIMD group.
static void dropHints(Function &function) {
  for (Instruction *instruction : snapshot(function))
    if (auto *hint = dyn_cast<IntrinsicInst>(instruction);
        hint && hint->isAssumeLikeIntrinsic() && hint->use_empty())
      hint->eraseFromParent();
    else
      instruction->dropUnknownNonDebugMetadata(
          {LLVMContext::MD_invariant_load, LLVMContext::MD_range});
}

/// A SIMD group that has stopped can then read its parameters again, and need not save them.
static void markParameterLoads(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (auto *load = dyn_cast<LoadInst>(&instruction);
        load && load->isSimple() &&
        getUnderlyingObject(load->getPointerOperand()) == function.getArg(Params))
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(function.getContext(), {}));
}

/// `#pragma unroll` is there to keep arrays in registers. A SIMD group's do not fit anyway, so it is
/// followed only while the kernel stays short.
static void unrollLoops(SimdGroup &simdGroup, PassRunner &passes) {
  ValueToValueMapTy copies;
  Function *unhinted = CloneFunction(simdGroup.function, copies);
  bool hasHints = false;
  for (BasicBlock &block : *unhinted) {
    hasHints |= block.getTerminator()->hasMetadata(LLVMContext::MD_loop);
    block.getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  }
  constexpr StringRef steps = "loop(loop-unroll-full),sroa,early-cse<memssa>";
  passes.run(*simdGroup.function, steps);
  if (hasHints && simdGroup.function->getInstructionCount() > maxUnrolledInstructions) {
    std::swap(simdGroup.function, unhinted);
    passes.run(*simdGroup.function, steps);
  }
  passes.erase(*unhinted);
}

std::optional<Obstacle> prepareThread(Lowering &lowering, SimdGroup &simdGroup, Function &entry,
                                      PassRunner &passes) {
  auto simplify = [&](StringRef steps) {
    passes.analyses().invalidate(*simdGroup.function, PreservedAnalyses::none());
    passes.run(*simdGroup.function, steps);
  };
  if (std::optional<Obstacle> obstacle = inlineEverything(*createThread(simdGroup, entry)))
    return obstacle;
  adaptPrimitives(lowering, simdGroup);
  simplify("sroa,early-cse,simplifycfg,adce");
  // The steps that follow seldom halve a kernel, and are slow on a long one.
  if (simdGroup.function->getInstructionCount() > 3 * maxKernelInstructions)
    return Obstacle{"is too large"};
  placeThread(lowering, simdGroup);
  simplify("instcombine,simplifycfg,loop-mssa(loop-rotate),loop-mssa(licm)");
  unrollLoops(simdGroup, passes);
  if (simdGroup.function->getInstructionCount() > 2 * maxKernelInstructions)
    return Obstacle{"is too large"};
  simplify("instcombine,scalarizer<load-store>");
  Function &function = *simdGroup.function;
  splitIntoWords(function);
  simplify("gvn<no-pre>,instcombine,simplifycfg,adce,scalarizer<load-store>");
  if (function.getInstructionCount() > maxKernelInstructions)
    return Obstacle{"is too large"};
  dropHints(function);
  markParameterLoads(function);
  placeLocals(simdGroup);
  simplify("lower-switch,fix-irreducible,loop-simplify,lcssa");

  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    SplitBlockPredecessors(loop->getHeader(), {loop->getLoopLatch()}, ".turn", &dominators, &loops);
  passes.analyses().invalidate(function, PreservedAnalyses::none());
  return std::nullopt;
}

} // namespace warpcc::cpu::vector
