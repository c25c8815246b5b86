// A short block loads, waits for memory, works and ends, and meanwhile has nothing else in flight. If
// its threads work together it cannot be coarsened. But blocks start in order, so each can ask the L2
// cache for what a later block will load, and that block then waits half as long:
//
//   x = in[f(blockIdx)];   =>   prefetch(&in[f(blockIdx + distance)]); x = in[f(blockIdx)];
//
// A prefetch changes no value. The tests that lead to a load are repeated for the later block too, so
// that only memory which the launch reads is named.
#include "gpu/variants/Transforms.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc {
namespace {

using enum LaunchValue;

/// Works out, at the top of a kernel, what the same thread of another block will find.
class Forecast {
public:
  Forecast(VariantBuilder &variantBuilder, IRBuilder<> &builder,
           const std::array<Value *, 3> &block)
      : dominators(variantBuilder.analysis<DominatorTreeAnalysis>()),
        postDominators(variantBuilder.analysis<PostDominatorTreeAnalysis>()), builder(builder),
        block(block) {}

  /// Null if it depends on memory.
  Value *of(Value *value) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction)
      return value;
    if (auto found = values.find(value); found != values.end())
      return found->second;
    return values[value] = repeat(*instruction);
  }

  /// Whether the thread will get to `contextBlock`, or null if that cannot be told.
  Value *reaches(BasicBlock *contextBlock) {
    DomTreeNode *node = dominators[contextBlock]->getIDom();
    if (!node)
      return builder.getTrue();
    BasicBlock *above = node->getBlock();
    Value *reached = reaches(above);
    if (!reached || postDominators.dominates(contextBlock, above))
      return reached;
    auto *branch = dyn_cast<BranchInst>(above->getTerminator());
    Value *condition = branch && contextBlock->getSinglePredecessor() == above
                           ? of(branch->getCondition())
                           : nullptr;
    if (condition && branch->getSuccessor(0) != contextBlock)
      condition = builder.CreateNot(condition);
    return condition ? builder.CreateLogicalAnd(reached, condition) : nullptr;
  }

private:
  Value *repeat(Instruction &instruction) {
    if (std::optional<LaunchRegister> read = launchRegisterOf(&instruction);
        read && read->value == BlockIdx)
      return block[read->axis];
    auto *load = dyn_cast<LoadInst>(&instruction);
    auto *holder =
        load ? dyn_cast<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets())
             : nullptr;
    if (!(holder && holder->hasByValAttr()) &&
        (instruction.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&instruction)))
      return nullptr;
    SmallVector<Value *> operands;
    for (Value *operand : instruction.operand_values())
      if (!operands.emplace_back(of(operand)))
        return nullptr;
    Instruction *copy = builder.Insert(instruction.clone());
    copy->dropUBImplyingAttrsAndMetadata();
    for (auto [use, operand] : zip_equal(copy->operands(), operands))
      use.set(operand);
    return copy;
  }

  DominatorTree &dominators;
  PostDominatorTree &postDominators;
  IRBuilder<> &builder;
  std::array<Value *, 3> block;
  DenseMap<Value *, Value *> values;
};

/// Moves `block` on by `distance` places in the order of launch. Returns whether that is in the grid.
Value *stepAhead(VariantBuilder &variantBuilder, IRBuilder<> &builder, LaunchExpr distance,
                 std::array<Value *, 3> &block) {
  unsigned lastAxis = 2;
  while (lastAxis > 0 && dependentsOf(*variantBuilder.function, BlockIdx, lastAxis).empty())
    --lastAxis;
  Value *overflows = builder.getFalse();
  for (unsigned axis = 0; axis <= lastAxis; ++axis) {
    LaunchExpr step = axis < lastAxis
                          ? distance.apply(launch::Op::Remainder, variantBuilder.grid[axis])
                          : distance;
    distance = distance / variantBuilder.grid[axis];
    Value *size = readLaunchRegister(builder, {GridDim, axis});
    Value *contextBlock =
        builder.CreateAdd(readLaunchRegister(builder, {BlockIdx, axis}),
                          builder.CreateAdd(variantBuilder.argument(builder, step),
                                            builder.CreateZExt(overflows, builder.getInt32Ty())));
    overflows = builder.CreateICmpUGE(contextBlock, size);
    block[axis] =
        axis < lastAxis
            ? builder.CreateSelect(overflows, builder.CreateSub(contextBlock, size), contextBlock)
            : contextBlock;
  }
  return builder.CreateNot(overflows);
}

/// One load for each run of nearby addresses, of those that differ from thread to thread. What many
/// threads share is likely to be in the cache already.
SmallVector<LoadInst *> leadingLoads(VariantBuilder &variantBuilder) {
  constexpr int64_t lineBytes = 128;
  SmallVector<SmallPtrSet<const Value *, 32>, 4> varying = {
      dependentsOf(*variantBuilder.function, BlockIdx)};
  for (unsigned axis = 0; axis < 3; ++axis)
    if (auto byThread = dependentsOf(*variantBuilder.function, ThreadIdx, axis); !byThread.empty())
      varying.push_back(std::move(byThread));

  Polynomials polynomials(variantBuilder.function->getDataLayout());
  std::map<std::pair<Value *, Polynomial>, SmallVector<int64_t>> runs;
  SmallVector<LoadInst *> loads;
  for (Instruction &instruction : instructions(*variantBuilder.function)) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->isSimple() || load->getPointerAddressSpace() != GlobalSpace ||
        !all_of(varying, [&](auto &values) { return values.contains(load->getPointerOperand()); }))
      continue;
    auto [base, offset] = polynomials.decomposeAddress(load->getPointerOperand());
    int64_t constant = offset.constantTerm();
    SmallVector<int64_t> &starts = runs[{base, offset - Polynomial(constant)}];
    if (none_of(starts, [&](int64_t start) { return std::abs(constant - start) < lineBytes; })) {
      starts.push_back(constant);
      loads.push_back(load);
    }
  }
  return loads;
}

bool prefetch(VariantBuilder &variantBuilder, LaunchExpr distance) {
  constexpr size_t maxPrefetchCount = 8;
  SmallVector<LoadInst *> loads = leadingLoads(variantBuilder);
  if (loads.size() > maxPrefetchCount)
    return false;
  Instruction *start = &*variantBuilder.function->front().getFirstNonPHIOrDbgOrAlloca();
  IRBuilder<> builder(start);
  std::array<Value *, 3> block = {};
  Value *exists = stepAhead(variantBuilder, builder, distance, block);
  Forecast forecast(variantBuilder, builder, block);
  MapVector<BasicBlock *, std::pair<Value *, SmallVector<Value *>>> wanted;
  for (LoadInst *load : loads)
    if (Value *address = forecast.of(load->getPointerOperand()))
      if (Value *reached = forecast.reaches(load->getParent())) {
        wanted[load->getParent()].first = builder.CreateLogicalAnd(exists, reached);
        wanted[load->getParent()].second.push_back(address);
      }

  auto *type = FunctionType::get(builder.getVoidTy(), {builder.getInt64Ty()}, false);
  InlineAsm *request = InlineAsm::get(type, "prefetch.global.L2 [$0];", "l", true);
  for (auto &[condition, addresses] : make_second_range(wanted)) {
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, start, false));
    for (Value *address : addresses)
      builder.CreateCall(request, builder.CreatePtrToInt(address, builder.getInt64Ty()));
  }
  return !wanted.empty();
}

} // namespace

bool insertPrefetches(VariantBuilder &variantBuilder, LaunchExpr distance) {
  return variantBuilder.transform(
      "prefetch-ahead", [&] { return prefetch(variantBuilder, distance); }, "early-cse,adce");
}

} // namespace warpcc
