// Decides which threads make a SIMD group, and turns a thread's position into a function of its lane.
//
// Many kernels know their place in x only as blockIdx.x * blockDim.x + threadIdx.x, and share nothing
// with their block. To those the blocks of a row are one long row, and their SIMD groups can be as wide as
// suits the processor, however narrow the blocks are.
#include "cpu/vector/SimdGroup.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc::cpu::vector {

/// Fits the common 16 by 16 block.
constexpr unsigned narrowSimdGroup = 16;
/// In instructions. Up to here, a value may take four registers. Longer kernels need more values.
constexpr unsigned maxWideKernelInstructions = 400;

std::optional<size_t> contextOffset(const Value *access) {
  const auto *instruction = dyn_cast<Instruction>(access);
  const Value *pointer = getLoadStorePointerOperand(access);
  int64_t offset = 0;
  if (!pointer || GetPointerBaseWithConstantOffset(pointer, offset, instruction->getDataLayout()) !=
                      &contextVariable(*const_cast<Module *>(instruction->getModule())))
    return std::nullopt;
  return offset;
}

bool pointsToShared(const Value *pointer) {
  std::optional<size_t> base = contextOffset(getUnderlyingObject(pointer, /*MaxLookup=*/0));
  return base == CONTEXT(block.shared).offset || base == CONTEXT(block.sharedWindow).offset;
}

static Value *beforeExtension(Value *value) {
  return isa<ZExtInst, SExtInst>(value) ? cast<User>(value)->getOperand(0) : value;
}

/// The other operand of a sum or a product, if one is a load of `field`.
static Value *besideField(Value *value, unsigned opcode, ContextField<uint32_t> field) {
  auto *operation = dyn_cast<BinaryOperator>(value);
  if (operation && operation->getOpcode() == opcode)
    for (unsigned side : {0, 1})
      if (contextOffset(beforeExtension(operation->getOperand(side))) == field.offset)
        return beforeExtension(operation->getOperand(1 - side));
  return nullptr;
}

/// If this is blockIdx.x * blockDim.x + threadIdx.x, the product.
static Instruction *blockStartOf(Instruction &sum) {
  Value *start = besideField(&sum, Instruction::Add, CONTEXT(thread.threadIdx.x));
  Value *extent = start ? besideField(start, Instruction::Mul, CONTEXT(block.blockIdx.x)) : nullptr;
  return extent && contextOffset(extent) == CONTEXT(block.blockDim.x).offset
             ? cast<Instruction>(start)
             : nullptr;
}

static bool onlyMakesGlobalIndex(Instruction &step) {
  return all_of(step.users(), [](User *user) {
    auto &next = *cast<Instruction>(user);
    return blockStartOf(next) ||
           (match(&next, m_CombineOr(m_ZExtOrSExt(m_Value()), m_Mul(m_Value(), m_Value()))) &&
            onlyMakesGlobalIndex(next));
  });
}

/// Whether the instruction ties the thread to the others of its block, or may report where it is.
static bool needsBlock(Instruction &instruction) {
  std::optional<size_t> field = contextOffset(&instruction);
  return (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)) ||
         field >= CONTEXT(block.clusterDim.x).offset || field == CONTEXT(thread.rank).offset;
}

static void chooseLayout(SimdGroup &simdGroup) {
  bool needsWarps = false, keepsToItself = true, usesPlaceInBlock = false;
  for (Instruction &instruction : instructions(*simdGroup.function)) {
    std::optional<size_t> field = contextOffset(&instruction);
    needsWarps |= isCollective(instruction) && !asCallOf(instruction, PRIMITIVE(barrier)) &&
                  !(isPoll(instruction) && instruction.use_empty());
    keepsToItself &= !needsBlock(instruction);
    simdGroup.usesRows |= field == CONTEXT(thread.threadIdx.y).offset;
    if (field == CONTEXT(thread.threadIdx.x).offset || field == CONTEXT(block.blockIdx.x).offset)
      usesPlaceInBlock |= !onlyMakesGlobalIndex(instruction);
  }
  if (needsWarps || simdGroup.layout == SimdGroupLayout::Ranks) {
    simdGroup.layout = std::max(simdGroup.layout, SimdGroupLayout::WholeWarps);
    return;
  }
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(*simdGroup.function, backEdges);
  simdGroup.isStreaming = keepsToItself && backEdges.empty();
  simdGroup.width = narrowSimdGroup
                    << simdGroup.hasMaskRegisters
                    << (simdGroup.function->getInstructionCount() <= maxWideKernelInstructions);
  if (keepsToItself && !usesPlaceInBlock)
    simdGroup.layout = SimdGroupLayout::Grid;
  else
    simdGroup.width =
        std::min(simdGroup.width, simdGroup.usesRows ? narrowSimdGroup : lanesPerWarp);
}

/// The engine takes no launch in which blockIdx.x * blockDim.x + threadIdx.x leaves an int. Knowing
/// that, and the limits of a block, LLVM can tell that most indices do not wrap around.
static void stateLaunchLimits(const SimdGroup &simdGroup) {
  Function &function = *simdGroup.function;
  for (auto [argument, limit] :
       {std::pair{BlockX,
                  (1U << 31) / (simdGroup.layout == SimdGroupLayout::Grid ? simdGroup.width : 1)},
        {Column, 1024 / simdGroup.width},
        {Lanes, simdGroup.width},
        {Row, 1024U},
        {Plane, 64U}}) {
    function.addParamAttr(argument, Attribute::get(function.getContext(), Attribute::Range,
                                                   ConstantRange(APInt(32, 0), APInt(32, limit))));
    function.addParamAttr(argument, Attribute::NoUndef);
  }
  for (Instruction &instruction : instructions(function)) {
    if (contextOffset(&instruction) == CONTEXT(block.blockDim.x).offset)
      instruction.setMetadata(
          LLVMContext::MD_range,
          MDBuilder(function.getContext()).createRange(APInt(32, 1), APInt(32, 1025)));
    if (Instruction *start = blockStartOf(instruction))
      for (Instruction *step : {start, &instruction}) {
        step->setHasNoSignedWrap();
        step->setHasNoUnsignedWrap();
      }
  }
}

/// What takes the place of a load from the Context, if anything does.
static Value *fieldInLane(DeviceBuilder &ir, const SimdGroup &simdGroup, size_t field) {
  auto argument = [&](SimdGroupArgument index) {
    return ir.term(simdGroup.function->getArg(index));
  };
  constexpr auto blockDim = CONTEXT(block.blockDim);
  auto rowLength = [&] {
    return ir.load(blockDim, 0) &
           (simdGroup.layout == SimdGroupLayout::WholeWarps ? 2048 - lanesPerWarp : 2047);
  };
  auto alongRow = [&] { return argument(Column) * simdGroup.width + argument(Lanes); };
  bool byRank = simdGroup.layout == SimdGroupLayout::Ranks;
  switch (field) {
  case CONTEXT(block.blockIdx.x).offset:
    return argument(BlockX);
  case CONTEXT(block.blockDim.x).offset:
    return simdGroup.layout == SimdGroupLayout::WholeWarps ? static_cast<Value *>(rowLength())
                                                           : nullptr;
  case CONTEXT(thread.threadIdx.x).offset:
    return byRank ? alongRow() % rowLength() : alongRow();
  case CONTEXT(thread.threadIdx.y).offset:
    return byRank ? alongRow() / rowLength() % ir.load(blockDim, 1) : argument(Row);
  case CONTEXT(thread.threadIdx.z).offset:
    return byRank ? alongRow() / rowLength() / ir.load(blockDim, 1) : argument(Plane);
  case CONTEXT(thread.rank).offset:
    return byRank ? alongRow()
                  : (argument(Plane) * ir.load(blockDim, 1) + argument(Row)) * rowLength() +
                        alongRow();
  default:
    return nullptr;
  }
}

static void replaceEach(Lowering &lowering, Function &function,
                        function_ref<Value *(DeviceBuilder &, Instruction &)> replacement) {
  for (Instruction *instruction : snapshot(function)) {
    DeviceBuilder ir(lowering, instruction);
    if (Value *value = replacement(ir, *instruction)) {
      instruction->replaceAllUsesWith(value);
      instruction->eraseFromParent();
    }
  }
}

void placeThread(Lowering &lowering, SimdGroup &simdGroup) {
  Function &function = *simdGroup.function;
  chooseLayout(simdGroup);
  stateLaunchLimits(simdGroup);
  if (simdGroup.layout == SimdGroupLayout::Grid)
    replaceEach(lowering, function, [&](DeviceBuilder &ir, Instruction &sum) -> Value * {
      if (!blockStartOf(sum))
        return nullptr;
      IrValue index =
          ir.term(function.getArg(BlockX)) * simdGroup.width + ir.term(function.getArg(Lanes));
      return ir.CreateZExt(index, sum.getType());
    });
  replaceEach(lowering, function, [&](DeviceBuilder &ir, Instruction &load) {
    std::optional<size_t> field = contextOffset(&load);
    return field ? fieldInLane(ir, simdGroup, *field) : nullptr;
  });
}

} // namespace warpcc::cpu::vector
