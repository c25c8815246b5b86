#include "passes/advice/WarpEvaluator.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace warpcc {

constexpr unsigned maxExpressionDepth = 500;

Value *initialValue(Value *value, const LoopInfo &loops) {
  auto *phi = dyn_cast<PHINode>(value);
  if (phi && loops.isLoopHeader(phi->getParent()))
    for (auto [block, incoming] : zip(phi->blocks(), phi->incoming_values()))
      if (!loops.getLoopFor(phi->getParent())->contains(block))
        return incoming;
  return nullptr;
}

const WarpEvaluator::Sample &WarpEvaluator::of(Value *value) {
  // The entry is there while it is worked out, so a cycle finds it unknown.
  auto [entry, isNew] = samples.try_emplace(value);
  SaveAndRestore deeper(depth, depth + 1);
  if (isNew && depth < maxExpressionDepth)
    entry->second = compute(value);
  return entry->second;
}

WarpEvaluator::Sample WarpEvaluator::standInFor(Type *type) const {
  if (!type->isIntegerTy())
    return {Sample::Uniform};
  return {Sample::Uniform,
          {ConstantInt::get(type, choices.standIn, false, /*ImplicitTrunc=*/true)}};
}

WarpEvaluator::Sample WarpEvaluator::readRegister(LaunchRegister which, Type *type) const {
  auto [x, y, z] = choices.blockSize;
  if (which.value == LaunchValue::GridDim)
    return standInFor(type);
  if (which.value != LaunchValue::ThreadIdx)
    return {Sample::Uniform,
            {ConstantInt::get(type, which.value == LaunchValue::BlockIdx
                                        ? choices.blockIndex
                                        : choices.blockSize[which.axis])}};
  Sample index = {Sample::ByThread};
  for (unsigned lane = 0; lane < warpSize; ++lane)
    index.numbers.push_back(
        ConstantInt::get(type, std::array{lane % x, lane / x % y, lane / (x * y)}[which.axis]));
  return index;
}

WarpEvaluator::Sample WarpEvaluator::compute(Value *value) {
  if (auto *number = dyn_cast<ConstantInt>(value))
    return {Sample::Uniform, {number}};
  if (auto *argument = dyn_cast<Argument>(value); argument && !isKernel(*argument->getParent()))
    return {};
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction)
    return standInFor(value->getType());
  if (std::optional<LaunchRegister> which = launchRegisterOf(value))
    return readRegister(*which, value->getType());
  if (auto *call = dyn_cast<IntrinsicInst>(value);
      call && call->getIntrinsicID() == Intrinsic::nvvm_read_ptx_sreg_laneid) {
    Sample index = {Sample::ByThread};
    for (unsigned lane = 0; lane < warpSize; ++lane)
      index.numbers.push_back(ConstantInt::get(value->getType(), lane));
    return index;
  }
  if (Value *initial = initialValue(value, loops))
    return of(initial);
  if (auto *phi = dyn_cast<PHINode>(value))
    return merge(*phi);
  if (isa<FreezeInst>(value))
    return of(instruction->getOperand(0));
  // These give each lane its own answer, whatever their operands.
  if (isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(value) ||
      (isa<CallBase>(value) && !isa<IntrinsicInst>(value)))
    return {};
  return operate(*instruction);
}

WarpEvaluator::Sample WarpEvaluator::merge(PHINode &phi) {
  Sample merged = {Sample::Uniform};
  LaneSet settled;
  for (auto [block, incoming] : zip(phi.blocks(), phi.incoming_values())) {
    const Sample &sample = of(incoming);
    LaneSet arriving = lanesAt(block) & lanesTaking(block, phi.getParent());
    if (sample.kind == Sample::Unknown)
      return {};
    if (sample.kind == Sample::ByThread || arriving != lanesAt(phi.getParent()))
      merged.kind = Sample::ByThread;
    if (sample.numbers.empty())
      continue;
    merged.numbers.resize(warpSize, sample.in(0));
    for (unsigned lane = 0; lane < warpSize; ++lane)
      if (arriving[lane] && !settled[lane])
        merged.numbers[lane] = sample.in(lane);
    settled |= arriving;
  }
  return merged;
}

WarpEvaluator::Sample WarpEvaluator::operate(Instruction &instruction) {
  SmallVector<const Sample *> operands;
  Sample result = {Sample::Uniform};
  for (Value *operand : instruction.operands()) {
    operands.push_back(&of(operand));
    if (operands.back()->kind == Sample::Unknown)
      return {};
    result.kind = std::max(result.kind, operands.back()->kind);
  }
  // For a load, a pointer or a float, all that can be known is that the lanes agree.
  auto withoutNumbers = [&] {
    return all_of(instruction.operands(), [&](Value *operand) { return isUniform(operand); })
               ? standInFor(instruction.getType())
               : Sample();
  };

  for (unsigned lane = 0; lane < (result.kind == Sample::Uniform ? 1 : warpSize); ++lane) {
    SmallVector<Constant *> numbers;
    for (auto [operand, sample] : zip(instruction.operands(), operands))
      numbers.push_back(sample->numbers.empty() ? dyn_cast<Function>(operand) : sample->in(lane));
    Constant *folded =
        is_contained(numbers, nullptr)
            ? nullptr
            : ConstantFoldInstOperands(&instruction, numbers, instruction.getDataLayout());
    if (!isa_and_nonnull<ConstantInt>(folded))
      return withoutNumbers();
    result.numbers.push_back(folded);
  }
  return result;
}

bool WarpEvaluator::isUniform(Value *value) {
  const Sample &sample = of(value);
  return sample.kind == Sample::Uniform || (!sample.numbers.empty() && all_equal(sample.numbers));
}

std::optional<WarpEvaluator::Offsets> WarpEvaluator::evaluate(const Polynomial &polynomial) {
  Offsets sums = {};
  for (const auto &[monomial, coefficient] : polynomial.terms)
    for (auto [lane, sum] : enumerate(sums)) {
      uint64_t product = coefficient;
      for (const Factor &factor : monomial) {
        const Sample &sample = of(factor.value);
        if (sample.numbers.empty())
          return std::nullopt;
        auto *number = cast<ConstantInt>(sample.in(lane));
        product *=
            factor.extension == Extension::Zero ? number->getZExtValue() : number->getSExtValue();
      }
      sum = int64_t(uint64_t(sum) + product);
    }
  return sums;
}

WarpEvaluator::LaneSet WarpEvaluator::lanesTaking(BasicBlock *from, BasicBlock *to) {
  LaneSet lanes = LaneSet().set();
  auto *branch = dyn_cast<BranchInst>(from->getTerminator());
  if (!branch || !branch->isConditional())
    return lanes;
  const Sample &condition = of(branch->getCondition());
  if (condition.kind == Sample::ByThread && !condition.numbers.empty())
    for (unsigned lane = 0; lane < warpSize; ++lane)
      lanes[lane] = branch->getSuccessor(condition.in(lane)->isOneValue() ? 0 : 1) == to;
  return lanes;
}

WarpEvaluator::LaneSet WarpEvaluator::lanesAt(BasicBlock *block) {
  if (auto found = reached.find(block); found != reached.end())
    return found->second;
  LaneSet lanes;
  const DomTreeNode *node = dominators.getNode(block);
  if (node && node->getIDom()) {
    BasicBlock *above = node->getIDom()->getBlock();
    lanes = lanesAt(above);
    // Lanes leave a loop sooner or later, whatever they do on its first pass.
    if (dominators.dominates(BasicBlockEdge(above, block), block) &&
        loops.getLoopDepth(above) <= loops.getLoopDepth(block))
      lanes &= lanesTaking(above, block);
  } else if (node) {
    auto [x, y, z] = choices.blockSize;
    lanes = maskTrailingOnes<uint64_t>(std::min(x * y * z, warpSize));
  }
  return reached[block] = lanes;
}

} // namespace warpcc
