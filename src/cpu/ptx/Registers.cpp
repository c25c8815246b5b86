#include "cpu/ptx/Registers.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace warpcc::cpu::ptx {

bool Registers::closeScope() {
  if (scopes.size() == 1)
    return false;
  scopes.pop_back();
  return true;
}

AllocaInst *Registers::create(DeviceBuilder &ir, unsigned bits) {
  return slots.emplace_back(ir.temporary(ir.getIntNTy(bits)));
}

void Registers::declare(DeviceBuilder &ir, StringRef name, unsigned bits) {
  scopes.back()[name] = create(ir, bits);
}

AllocaInst *Registers::carry(DeviceBuilder &ir) {
  if (!carrySlot)
    carrySlot = create(ir, 1);
  return carrySlot;
}

AllocaInst *Registers::find(const Operand &operand) const {
  if (operand.kind == Operand::Kind::Argument)
    return operand.number < arguments.size() ? arguments[operand.number].slot : nullptr;
  if (operand.kind == Operand::Kind::Name)
    for (const auto &scope : reverse(scopes))
      if (AllocaInst *slot = scope.lookup(operand.text))
        return slot;
  return nullptr;
}

Value *Registers::input(const Operand &operand) const {
  bool isArgument = operand.kind == Operand::Kind::Argument && operand.number < arguments.size();
  return isArgument ? arguments[operand.number].input : nullptr;
}

void Registers::promote(Function &function) {
  if (slots.empty())
    return;
  DominatorTree dominators(function);
  PromoteMemToReg(slots, dominators);
}

static Value *readIndexRegister(DeviceBuilder &ir, StringRef name, unsigned axis) {
  auto block = [&] { return ir.load(CONTEXT(block.blockIdx), axis); };
  auto grid = [&] { return ir.load(CONTEXT(block.gridDim), axis); };
  auto cluster = [&] { return ir.load(CONTEXT(block.clusterDim), axis); };
  if (name == "%tid")
    return ir.load(CONTEXT(thread.threadIdx), axis);
  if (name == "%ntid")
    return ir.load(CONTEXT(block.blockDim), axis);
  if (name == "%ctaid")
    return block();
  if (name == "%nctaid")
    return grid();
  if (name == "%clusterid")
    return block() / cluster();
  if (name == "%nclusterid")
    return grid() / cluster();
  if (name == "%cluster_ctaid")
    return block() % cluster();
  if (name == "%cluster_nctaid")
    return cluster();
  return nullptr;
}

Value *readSpecialRegister(DeviceBuilder &ir, StringRef name, StringRef selector) {
  if (!selector.empty())
    return is_contained({"x", "y", "z"}, selector) ? readIndexRegister(ir, name, selector[0] - 'x')
                                                   : nullptr;
  using B = DeviceBuilder;
  static constexpr auto laneBit = [](B &ir) { return ir.word(1) << ir.laneId(); };
  // The device's clock runs at 1 GHz.
  static constexpr auto time = [](B &ir) { return ir.call(PRIMITIVE(nanoseconds)); };
  // Cooperative groups find the grid's barrier through two of the driver's registers.
  static constexpr auto workspace = [](B &ir) {
    return ir.load(CONTEXT(block.gridWorkspace)).asInteger();
  };
  static const StringMap<IrValue (*)(B &)> readers = {
      {"WARP_SZ", [](B &ir) { return ir.word(lanesPerWarp); }},
      {"%laneid", [](B &ir) { return ir.laneId(); }},
      {"%warpid", [](B &ir) { return ir.load(CONTEXT(thread.rank)) / lanesPerWarp; }},
      {"%nwarpid", [](B &ir) { return ir.word(64); }},
      {"%smid", [](B &ir) { return ir.load(CONTEXT(block.worker)); }},
      {"%nsmid", [](B &ir) { return ir.load(CONTEXT(block.workerCount)); }},
      {"%gridid", [](B &ir) { return ir.load(CONTEXT(block.gridId)); }},
      {"%lanemask_eq", laneBit},
      {"%lanemask_lt", [](B &ir) { return laneBit(ir) - 1; }},
      {"%lanemask_le", [](B &ir) { return (laneBit(ir) << 1) - 1; }},
      {"%lanemask_ge", [](B &ir) { return -laneBit(ir); }},
      {"%lanemask_gt", [](B &ir) { return -(laneBit(ir) << 1); }},
      {"%clock", time},
      {"%clock64", time},
      {"%clock_hi", [](B &ir) { return time(ir) >> 32; }},
      {"%globaltimer", time},
      {"%globaltimer_lo", time},
      {"%globaltimer_hi", [](B &ir) { return time(ir) >> 32; }},
      {"%envreg1", [](B &ir) { return workspace(ir) >> 32; }},
      {"%envreg2", workspace},
      {"%dynamic_smem_size", [](B &ir) { return ir.load(CONTEXT(block.dynamicSharedBytes)); }},
      {"%total_smem_size",
       [](B &ir) { return ir.load(CONTEXT(block.sharedEnd)) - reservedSharedBytes; }},
      {"%reserved_smem_offset_1",
       [](B &ir) { return ir.load(CONTEXT(block.sharedOrigin)) + groupScratchStart; }},
      {"%is_explicit_cluster", [](B &ir) { return ir.load(CONTEXT(block.explicitCluster)); }},
      {"%cluster_ctarank", [](B &ir) { return ir.load(CONTEXT(block.clusterRank)); }},
      {"%cluster_nctarank",
       [](B &ir) {
         constexpr auto size = CONTEXT(block.clusterDim);
         return ir.load(size, 0) * ir.load(size, 1) * ir.load(size, 2);
       }},
  };
  auto *reader = readers.lookup(name);
  return reader ? static_cast<Value *>(reader(ir)) : nullptr;
}

} // namespace warpcc::cpu::ptx
