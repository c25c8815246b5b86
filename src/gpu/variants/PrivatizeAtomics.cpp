// Threads that add to the same few counters queue up at the L2 cache. Here a few long-lived blocks
// each work through many of the user's threads, count in shared memory, and add their totals at the
// end. Counters beyond the first few thousand are updated as before.
//
// Integer addition may be reordered. Nothing else in the kernel touches the counters, and with no
// fence in it, no other kernel can rely on seeing them change at any particular time.
#include "gpu/variants/RangeAnalysis.h"
#include "gpu/variants/Transforms.h"
#include "passes/AliasScopes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc {
namespace {

constexpr unsigned counterCount = 4096, blockThreads = 512, blocksPerMultiprocessor = 4;

bool dependsOnLoad(Value *value) {
  SmallSetVector<Value *, 16> sources;
  sources.insert(value);
  for (size_t next = 0; next < sources.size(); ++next)
    if (auto *instruction = dyn_cast<Instruction>(sources[next]))
      sources.insert_range(instruction->operand_values());
  return any_of(sources, [](Value *source) {
    return isa<LoadInst>(source) && getLoadStoreAddressSpace(source) == GlobalSpace;
  });
}

/// The additions through one pointer parameter, where an address depends on data or on nothing.
SmallVector<AtomicRMWInst *> findCounters(VariantBuilder &variantBuilder, Value *&counters) {
  RangeAnalysis ranges(variantBuilder);
  SmallVector<AtomicRMWInst *> additions;
  for (Instruction &instruction : instructions(*variantBuilder.function)) {
    auto *update = dyn_cast<AtomicRMWInst>(&instruction);
    if (!update || update->getOperation() != AtomicRMWInst::Add ||
        !update->getType()->isIntegerTy(32))
      continue;
    auto roots = getBaseObjects(update->getPointerOperand());
    if (roots.size() != 1 || !isa<Argument>(roots[0]) || cast<Argument>(roots[0])->hasByValAttr() ||
        (counters && counters != roots[0]) ||
        !(dependsOnLoad(update->getPointerOperand()) ||
          ranges.uniform(update->getPointerOperand())))
      continue;
    counters = const_cast<Value *>(roots[0]);
    additions.push_back(update);
  }
  // A pointer of unknown origin might read the counters too.
  for (Instruction &instruction : instructions(*variantBuilder.function))
    if (Use *address = addressOperand(instruction);
        address && !is_contained(additions, &instruction) &&
        any_of(getBaseObjects(*address), [&](const Value *root) {
          return root == counters ||
                 !(isa<Argument, AllocaInst>(root) || ranges.uniform(const_cast<Value *>(root)));
        }))
      return {};
  return additions;
}

void countInShared(AtomicRMWInst &addition, Value *counters, GlobalVariable *totals) {
  IRBuilder<> builder(&addition);
  auto address = [&](Value *pointer) {
    return builder.CreatePtrToInt(
        builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(GlobalSpace)), builder.getInt64Ty());
  };
  Value *offset = builder.CreateSub(address(addition.getPointerOperand()), address(counters));
  Instruction *near, *far;
  SplitBlockAndInsertIfThenElse(builder.CreateICmpULT(offset, builder.getInt64(4 * counterCount)),
                                &addition, &near, &far);
  addition.moveBefore(far->getIterator());
  builder.SetInsertPoint(near);
  builder.CreateAtomicRMW(
      AtomicRMWInst::Add,
      builder.CreatePtrAdd(totals, builder.CreateTrunc(offset, builder.getInt32Ty())),
      addition.getValOperand(), {}, AtomicOrdering::Monotonic);
}

bool gather(VariantBuilder &variantBuilder, unsigned axis) {
  Value *counters = nullptr;
  SmallVector<AtomicRMWInst *> additions = findCounters(variantBuilder, counters);
  Function &function = *variantBuilder.function;
  if (additions.empty() || any_of(instructions(function), IsaPred<AllocaInst>))
    return false;
  // The totals are words at multiples of four bytes from `counters`.
  variantBuilder.requireDivisible(*RangeAnalysis(variantBuilder).uniform(counters), 4,
                                  "the counters' base pointer is not aligned");
  LLVMContext &context = function.getContext();
  Type *word = Type::getInt32Ty(context), *array = ArrayType::get(word, counterCount);
  auto *totals = new GlobalVariable(*function.getParent(), array, false,
                                    GlobalValue::InternalLinkage, UndefValue::get(array), "totals",
                                    nullptr, GlobalValue::NotThreadLocal, SharedSpace);
  totals->setAlignment(Align(4));
  for (AtomicRMWInst *addition : additions)
    countInShared(*addition, counters, totals);

  BasicBlock *body = &function.front();
  auto newBlock = [&] { return BasicBlock::Create(context, "", &function, body); };
  BasicBlock *entry = newBlock(), *head = newBlock(), *next = newBlock(), *flush = newBlock();
  for (BasicBlock &block : function)
    if (isa_and_nonnull<ReturnInst>(block.getTerminator()))
      ReplaceInstWithInst(block.getTerminator(), BranchInst::Create(next));

  IRBuilder<> builder(entry);
  Value *thread = readLaunchRegister(builder, {LaunchValue::ThreadIdx, 0});
  auto forOwnCounters = [&](function_ref<void(Value *)> work) {
    for (unsigned first = 0; first < counterCount; first += blockThreads)
      work(builder.CreateAdd(thread, builder.getInt32(first)));
  };
  auto barrier = [&] {
    builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_all, {builder.getInt32(0)});
  };
  auto inThreads = [&](LaunchValue blocks) {
    return builder.CreateMul(readLaunchRegister(builder, {blocks, 0}),
                             builder.getInt32(blockThreads));
  };
  forOwnCounters([&](Value *index) {
    builder.CreateStore(builder.getInt32(0), builder.CreateGEP(word, totals, index));
  });
  barrier();
  Value *start = builder.CreateAdd(builder.CreateAdd(inThreads(LaunchValue::BlockIdx), thread),
                                   variantBuilder.argument(builder, variantBuilder.first[axis]));
  Value *stride = inThreads(LaunchValue::GridDim),
        *end = variantBuilder.argument(builder, variantBuilder.end[axis]);
  builder.CreateBr(head);

  builder.SetInsertPoint(head);
  PHINode *coordinate = builder.CreatePHI(word, 2);
  builder.CreateCondBr(builder.CreateICmpULT(coordinate, end), body, flush);
  builder.SetInsertPoint(next);
  coordinate->addIncoming(start, entry);
  coordinate->addIncoming(builder.CreateAdd(coordinate, stride), next);
  builder.CreateBr(head);

  builder.SetInsertPoint(IRBuilder<>(flush).CreateRetVoid());
  Instruction *exit = flush->getTerminator();
  barrier();
  forOwnCounters([&](Value *index) {
    Value *total = builder.CreateLoad(word, builder.CreateGEP(word, totals, index));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(total), exit, false));
    builder.CreateAtomicRMW(
        AtomicRMWInst::Add,
        builder.CreateGEP(
            word, builder.CreateAddrSpaceCast(counters, builder.getPtrTy(GlobalSpace)), index),
        total, {}, AtomicOrdering::Monotonic);
    builder.SetInsertPoint(exit);
  });

  variantBuilder.replaceCoordinates({coordinate, coordinate, coordinate}); // It reads only one.
  return true;
}

} // namespace

bool privatizeAtomics(VariantBuilder &variantBuilder, unsigned axis) {
  if (!variantBuilder.transform(
          "gather-atomics", [&] { return gather(variantBuilder, axis); },
          "instcombine,simplifycfg"))
    return false;
  LaunchExprPool &exprPool = variantBuilder.exprPool;
  for (unsigned other = 0; other < 3; ++other) {
    variantBuilder.grid[other] = variantBuilder.block[other] = exprPool.constant(1);
    if (other == axis)
      continue;
    variantBuilder.requireAtLeast(variantBuilder.end[other] - variantBuilder.first[other], 1,
                                  "the grid has several dimensions");
    variantBuilder.requireAtMost(variantBuilder.end[other] - variantBuilder.first[other], 1,
                                 "the grid has several dimensions");
  }
  variantBuilder.block[0] = exprPool.constant(blockThreads);
  variantBuilder.grid[0] = (variantBuilder.end[axis] - variantBuilder.first[axis])
                               .divideCeil(blockThreads)
                               .min(exprPool.multiprocessors() * blocksPerMultiprocessor);
  variantBuilder.boundBlock(blockThreads);
  return true;
}

} // namespace warpcc
