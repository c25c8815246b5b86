// Where LLVM leaves a result open, the two back ends choose differently, and CUDA programs have come
// to rely on the GPU's choice. This step spells that choice out:
//
//   a / 0            does not trap          a << 40          is 0
//   int(1e30f)       saturates              fmin(0, -0)      is -0
//   row[~0U]         is row[-1] in shared, constant and local memory, whose addresses have 32 bits
//   -ftz=true        flushes floats, but not doubles, which rules out the processor's own switch
//
// The payload and sign of a NaN are left to the host.
#include "cpu/GpuArithmetic.h"

#include "cpu/Numerics.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc::cpu {

/// `expf` and its kin split their argument with fma.rm(saturate(x), b, c), where 0 <= b < c. The
/// nearest result then differs from c by an exact amount, so a second fma shows whether it is too
/// large. That is far cheaper than rounding down in general.
static Value *splitRoundingDown(DeviceBuilder &ir, IntrinsicInst &call) {
  const APFloat *b = nullptr, *c = nullptr;
  if (!match(call.getArgOperand(0), m_Intrinsic<Intrinsic::nvvm_saturate_f>()) ||
      !match(call.getArgOperand(1), m_APFloat(b)) || !match(call.getArgOperand(2), m_APFloat(c)) ||
      b->isNegative() || !(*b < *c) || !(*c + *c).isNormal())
    return nullptr;
  IrValue x = ir.term(call.getArgOperand(0)), factor = ir.term(call.getArgOperand(1));
  IrValue addend = ir.term(call.getArgOperand(2)),
          nearest = x.apply(Intrinsic::fma, factor, addend);
  IrValue error = x.apply(Intrinsic::fma, factor, addend - nearest);
  return (nearest.asInteger() - (error.asInteger() >> 31)).as(x.type());
}

static Value *gpuIntrinsic(DeviceBuilder &ir, IntrinsicInst &call) {
  auto operand = [&](unsigned index) { return ir.term(call.getArgOperand(index)); };
  switch (Intrinsic::ID id = call.getIntrinsicID()) {
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return floatToInteger(operand(0), call.getType(), id == Intrinsic::fptosi_sat);
  case Intrinsic::nvvm_fma_rm_f:
    return splitRoundingDown(ir, call);
  case Intrinsic::minnum:
    return operand(0).min(operand(1));
  case Intrinsic::maxnum:
    return operand(0).max(operand(1));
  case Intrinsic::fmuladd:
    return operand(0).apply(Intrinsic::fma, operand(1), operand(2));
  default:
    return nullptr;
  }
}

/// Null if the instruction may stay.
static Value *gpuEquivalent(DeviceBuilder &ir, Instruction &instruction) {
  auto operand = [&](unsigned index) { return ir.term(instruction.getOperand(index)); };
  switch (unsigned opcode = instruction.getOpcode()) {
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
    if (match(instruction.getOperand(1), m_StrictlyPositive()))
      return nullptr;
    return divide(operand(0), operand(1),
                  opcode == Instruction::SDiv || opcode == Instruction::SRem,
                  opcode == Instruction::URem || opcode == Instruction::SRem);
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    if (KnownBits count = computeKnownBits(operand(1), instruction.getDataLayout());
        count.getMaxValue().ult(count.getBitWidth()))
      return nullptr;
    return shift(Instruction::BinaryOps(opcode), operand(0), operand(1));
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return floatToInteger(operand(0), instruction.getType(), opcode == Instruction::FPToSI);
  default:
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    return call ? gpuIntrinsic(ir, *call) : nullptr;
  }
}

static bool flushesOnGpu(const Instruction &instruction) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return is_contained({Intrinsic::fma, Intrinsic::sqrt, Intrinsic::minimumnum,
                         Intrinsic::maximumnum, Intrinsic::minimum, Intrinsic::maximum,
                         Intrinsic::floor, Intrinsic::ceil, Intrinsic::exp2, Intrinsic::log2,
                         Intrinsic::canonicalize},
                        call->getIntrinsicID());
  return isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(instruction);
}

static void flushFloats(Lowering &lowering, Function &function) {
  auto isFloat = [](const Value *value) { return value->getType()->getScalarType()->isFloatTy(); };
  SmallPtrSet<Value *, 32> flushed;
  for (Instruction *instruction : snapshot(function)) {
    if (!flushesOnGpu(*instruction))
      continue;
    DeviceBuilder ir(lowering, instruction);
    for (Use &operand : instruction->operands())
      if (isFloat(operand) && !flushed.contains(operand))
        operand = flushSubnormal(ir.term(operand));
    if (!isFloat(instruction))
      continue;
    Value *result = flushSubnormal(ir.term(ir.Insert(instruction->clone())));
    flushed.insert(result);
    instruction->replaceAllUsesWith(result);
    instruction->eraseFromParent();
  }
}

/// Whether a GPU's compiler would see that a generic pointer leads into a space with short addresses.
static bool hasShortAddress(const Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, [](const Value *object) {
    unsigned space = object->getType()->getPointerAddressSpace();
    return isa<AllocaInst>(object) || space == SharedSpace || space == ConstantSpace;
  });
}

/// An unsigned index that has wrapped below zero comes back into range in a 32-bit address.
static void signExtendIndices(DeviceBuilder &ir, GetElementPtrInst &address) {
  for (Use &index : address.indices()) {
    auto *widened = dyn_cast<ZExtInst>(index);
    if (!widened || !widened->getSrcTy()->isIntegerTy(32) || !hasShortAddress(&address))
      continue;
    index = ir.CreateSExt(widened->getOperand(0), widened->getType());
    address.setNoWrapFlags(address.getNoWrapFlags().withoutNoUnsignedWrap());
  }
}

void matchGpuArithmetic(Lowering &lowering) {
  for (Function &function : lowering.module) {
    for (Instruction *instruction : snapshot(function)) {
      DeviceBuilder ir(lowering, instruction);
      if (auto *address = dyn_cast<GetElementPtrInst>(instruction))
        signExtendIndices(ir, *address);
      if (Value *equivalent = gpuEquivalent(ir, *instruction)) {
        instruction->replaceAllUsesWith(equivalent);
        instruction->eraseFromParent();
      }
    }
    // The host's back end must take no liberties of its own.
    for (Instruction *instruction : snapshot(function))
      if (isa<FPMathOperator>(instruction))
        instruction->copyFastMathFlags(FastMathFlags());
    if (function.getDenormalMode(APFloat::IEEEsingle()).Output == DenormalMode::PreserveSign)
      flushFloats(lowering, function);
  }
}

} // namespace warpcc::cpu
