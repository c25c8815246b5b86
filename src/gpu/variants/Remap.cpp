// Maps a variant's iteration space to a new grid, with one tile of it for each thread.
//
// Along x, a warp takes a run of 32 * tile coordinates and its lanes step through it by 32, so each
// access stays as coalesced as it was. Along y, a thread takes neighbouring rows, which share data.
// A tile that would cross the edge of the space slides back inside, and its thread writes only the part
// that no neighbour covers. So the body needs no bounds checks and no second copy for the edges.
#include "gpu/variants/Transforms.h"

using namespace llvm;

namespace warpcc {
namespace {

using enum LaunchValue;

struct AxisTile {
  SmallVector<Value *> coordinates, owned;
  Value *hasWork;
};

AxisTile layAxis(VariantBuilder &variantBuilder, IRBuilder<> &builder, const ThreadMapping &mapping,
                 unsigned along) {
  unsigned axis = mapping.axes[along], count = along < 2 ? mapping.tile[along] : 1;
  unsigned threads = along < 2 ? mapping.block[along] : 1;
  int64_t spacing = along == 0 ? warpSize : 1, length = spacing * count;
  LaunchExpr first = variantBuilder.first[axis], end = variantBuilder.end[axis];
  // Warps start where the user's did, which is usually at an aligned address.
  LaunchExpr origin = first / spacing * spacing;
  variantBuilder.requireAtLeast(end - first, count > 1 ? length : 1,
                                "the grid is smaller than a tile");
  variantBuilder.block[along] =
      along == 0 && mapping.lanes ? *mapping.lanes : variantBuilder.exprPool.constant(threads);
  LaunchExpr perBlock = variantBuilder.block[along] * int64_t(count);
  variantBuilder.grid[along] = (end - origin).divideCeil(perBlock);

  auto number = [&](int64_t value) { return builder.getInt32(value); };
  auto add = [&](Value *a, Value *b) { return builder.CreateAdd(a, b, "", true, true); };
  auto times = [&](Value *a, int64_t b) { return builder.CreateMul(a, number(b), "", true, true); };
  auto bound = [&](LaunchExpr quantity) {
    Value *value = variantBuilder.argument(builder, quantity);
    if (auto *call = dyn_cast<CallInst>(value))
      call->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, INT32_MAX)));
    return value;
  };
  Value *thread = threads > 1 ? readLaunchRegister(builder, {ThreadIdx, along}) : number(0);
  Value *blockStart =
      add(bound(origin), builder.CreateMul(readLaunchRegister(builder, {BlockIdx, along}),
                                           bound(perBlock), "", true, true));
  if (count == 1) {
    Value *coordinate = add(blockStart, thread);
    Value *inside = threads > 1 ? builder.CreateICmpSLT(coordinate, bound(end)) : builder.getTrue();
    if (origin.index != first.index)
      inside = builder.CreateAnd(inside, builder.CreateICmpSGE(coordinate, bound(first)));
    return {{coordinate}, {builder.getTrue()}, inside};
  }

  Value *start = add(blockStart, times(builder.CreateUDiv(thread, number(spacing)), length));
  Value *base = builder.CreateBinaryIntrinsic(Intrinsic::smin, start, bound(end - length));
  if (origin.index != first.index)
    base = builder.CreateBinaryIntrinsic(Intrinsic::smax, base, bound(first));
  base = add(base, builder.CreateURem(thread, number(spacing)));
  AxisTile strip = {.hasWork = builder.CreateICmpSLT(start, bound(end))};
  for (unsigned copy = 0; copy < count; ++copy) {
    Value *coordinate = strip.coordinates.emplace_back(add(base, number(copy * spacing)));
    strip.owned.push_back(
        builder.CreateICmpULT(builder.CreateSub(coordinate, start), number(length)));
  }
  return strip;
}

bool layOut(VariantBuilder &variantBuilder, const ThreadMapping &mapping) {
  Function &function = *variantBuilder.function;
  BasicBlock &body = function.front();
  auto *entry = BasicBlock::Create(function.getContext(), "", &function, &body);
  auto *work = BasicBlock::Create(function.getContext(), "", &function, &body);
  auto *idle = BasicBlock::Create(function.getContext(), "", &function, &body);
  for (Instruction &instruction : make_early_inc_range(body))
    if (isa<AllocaInst>(instruction))
      instruction.moveBefore(*entry, entry->end());
  IRBuilder<> builder(entry);
  AxisTile x = layAxis(variantBuilder, builder, mapping, 0),
           y = layAxis(variantBuilder, builder, mapping, 1),
           z = layAxis(variantBuilder, builder, mapping, 2);
  SmallVector<ThreadCopy> copies;
  for (unsigned row = 0; row < mapping.tile[1]; ++row)
    for (unsigned column = 0; column < mapping.tile[0]; ++column) {
      ThreadCopy &copy = copies.emplace_back();
      copy.coordinates[mapping.axes[0]] = x.coordinates[column];
      copy.coordinates[mapping.axes[1]] = y.coordinates[row];
      copy.coordinates[mapping.axes[2]] = z.coordinates[0];
      copy.isOwned = builder.CreateAnd(x.owned[column], y.owned[row]);
    }
  builder.CreateCondBr(builder.CreateAnd(x.hasWork, y.hasWork), work, idle);
  IRBuilder<>(idle).CreateRetVoid();
  IRBuilder<>(work).CreateBr(&body);
  if (copies.size() > 1)
    return interleaveThreads(variantBuilder, body, *work, mapping, copies);

  variantBuilder.replaceCoordinates(copies[0].coordinates);
  return true;
}

} // namespace

bool remap(VariantBuilder &variantBuilder, const ThreadMapping &mapping) {
  variantBuilder.boundBlock(mapping.block[0] * mapping.block[1]);
  if (mapping.tile[0] * mapping.tile[1] > 1)
    variantBuilder.passes.run(*variantBuilder.function, "mergereturn,loop-simplify,lcssa");
  return variantBuilder.transform(
      "remap", [&] { return layOut(variantBuilder, mapping); },
      "simplifycfg,mem2reg,nvvm-intr-range,early-cse,rebase-addresses,early-cse<memssa>,"
      "instcombine,simplifycfg");
}

} // namespace warpcc
