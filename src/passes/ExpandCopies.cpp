// The back end copies a large struct one byte at a time, and no pass sees inside a copy. A copy or
// fill of known size becomes loads and stores as wide as its alignment allows, in a loop if there
// would be many.
#include "passes/Passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc {

constexpr uint64_t maxUnrolledPieceCount = 32;

/// Moves `count` pieces of `width` bytes, loading all before storing any, as memmove needs.
static void movePieces(IRBuilder<> &builder, MemIntrinsic &copy, Value *offset, uint64_t count,
                       uint64_t width) {
  Type *type = width == 16 ? FixedVectorType::get(builder.getInt32Ty(), 4)
                           : cast<Type>(builder.getIntNTy(8 * width));
  auto address = [&](Value *base, uint64_t piece) {
    return builder.CreateConstInBoundsGEP1_64(type, builder.CreateInBoundsPtrAdd(base, offset),
                                              piece);
  };
  // The better aligned side keeps its alignment, so that its pieces can merge again.
  auto alignment = [&](MaybeAlign whole, uint64_t piece) {
    return isa<Constant>(offset) ? commonAlignment(whole.valueOrOne(), piece * width)
                                 : Align(width);
  };
  SmallVector<Value *> values;
  for (uint64_t piece = 0; piece < count; ++piece) {
    if (auto *fill = dyn_cast<MemSetInst>(&copy))
      values.push_back(
          builder.CreateBitCast(builder.CreateVectorSplat(width, fill->getValue()), type));
    else
      values.push_back(builder.CreateAlignedLoad(
          type, address(cast<MemTransferInst>(copy).getRawSource(), piece),
          alignment(cast<MemTransferInst>(copy).getSourceAlign(), piece)));
  }
  for (auto [piece, value] : enumerate(values))
    builder.CreateAlignedStore(value, address(copy.getRawDest(), piece),
                               alignment(copy.getDestAlign(), piece));
}

static bool expand(MemIntrinsic &copy) {
  auto *length = dyn_cast<ConstantInt>(copy.getLength());
  if (!length || copy.isVolatile())
    return false;
  Align alignment = std::min(Align(16), copy.getDestAlign().valueOrOne());
  if (auto *transfer = dyn_cast<MemTransferInst>(&copy))
    alignment = std::min(alignment, transfer->getSourceAlign().valueOrOne());
  uint64_t width = commonAlignment(alignment, length->getZExtValue()).value();
  uint64_t count = length->getZExtValue() / width;

  IRBuilder<> builder(&copy);
  if (count <= maxUnrolledPieceCount) {
    movePieces(builder, copy, builder.getInt64(0), count, width);
  } else if (isa<MemMoveInst>(copy)) {
    return false;
  } else {
    auto [body, index] =
        SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), copy.getIterator());
    builder.SetInsertPoint(body);
    movePieces(builder, copy, builder.CreateNUWMul(index, builder.getInt64(width)), 1, width);
  }
  copy.eraseFromParent();
  return true;
}

bool expandCopies(Function &function, FunctionAnalysisManager &) {
  SmallVector<MemIntrinsic *> copies;
  for (Instruction &instruction : instructions(function))
    if (auto *copy = dyn_cast<MemIntrinsic>(&instruction))
      copies.push_back(copy);
  return count_if(copies, [](MemIntrinsic *copy) { return expand(*copy); }) > 0;
}

} // namespace warpcc
