#include "gpu/builtins/Steps.h"
#include "passes/Kernels.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace warpcc {

/// The hardware's conversion saturates by itself. As under nvcc, a narrower result is the low bits
/// of the 32-bit one.
static void convertInHardware(CallInst &call, bool isSigned, bool flush) {
  using namespace Intrinsic;
  // [float, flushed float, double][32 bits, 64 bits][unsigned, signed]
  static constexpr ID instructions[3][2][2] = {
      {{nvvm_f2ui_rz, nvvm_f2i_rz}, {nvvm_f2ull_rz, nvvm_f2ll_rz}},
      {{nvvm_f2ui_rz_ftz, nvvm_f2i_rz_ftz}, {nvvm_f2ull_rz_ftz, nvvm_f2ll_rz_ftz}},
      {{nvvm_d2ui_rz, nvvm_d2i_rz}, {nvvm_d2ull_rz, nvvm_d2ll_rz}}};
  Value *number = call.getArgOperand(0);
  unsigned bits = call.getType()->getScalarSizeInBits();
  bool isDouble = number->getType()->isDoubleTy();
  if (bits > 64 || !(isDouble || number->getType()->isFloatTy()))
    return;
  IRBuilder<> builder(&call);
  ID instruction = instructions[isDouble ? 2 : flush][bits > 32][isSigned];
  call.replaceAllUsesWith(
      builder.CreateTrunc(builder.CreateIntrinsic(instruction, {number}), call.getType()));
  call.eraseFromParent();
}

/// The stem of the library's function for `instruction`, if it is such a conversion.
static StringRef wideConversion(const Instruction &instruction) {
  if (isa<SIToFPInst, UIToFPInst>(instruction) &&
      instruction.getOperand(0)->getType()->isIntegerTy(128))
    return isa<SIToFPInst>(instruction) ? "from_signed" : "from_unsigned";
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call || !call->getType()->isIntegerTy(128))
    return "";
  return call->getIntrinsicID() == Intrinsic::fptosi_sat   ? "to_signed"
         : call->getIntrinsicID() == Intrinsic::fptoui_sat ? "to_unsigned"
                                                           : "";
}

/// Clang refuses most such arithmetic, but not all, and the back end would abort on it.
static bool refuseQuadruple(Instruction &instruction) {
  auto isQuadruple = [](const Value *value) { return value->getType()->isFP128Ty(); };
  if (!isa<BinaryOperator, CastInst, FCmpInst>(instruction) || isa<BitCastInst>(instruction) ||
      !(isQuadruple(&instruction) || isQuadruple(instruction.getOperand(0))))
    return false;
  instruction.getContext().diagnose(DiagnosticInfoUnsupported(
      *instruction.getFunction(), "warpcc has no '__float128' in device code; use 'double'",
      instruction.getDebugLoc()));
  instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
  instruction.eraseFromParent();
  return true;
}

void lowerWideConversions(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      StringRef stem = refuseQuadruple(instruction) ? "" : wideConversion(instruction);
      if (stem.empty())
        continue;
      Value *number = instruction.getOperand(0);
      bool isDouble = number->getType()->isDoubleTy() || instruction.getType()->isDoubleTy();
      FunctionCallee conversion =
          module.getOrInsertFunction(("__warpcc_" + stem + (isDouble ? "_double" : "_float")).str(),
                                     instruction.getType(), number->getType());
      instruction.replaceAllUsesWith(IRBuilder<>(&instruction).CreateCall(conversion, number));
      instruction.eraseFromParent();
    }
}

void applyNumericMode(Module &module, const NumericMode &mode) {
  for (Function &function : module) {
    Intrinsic::ID id = function.getIntrinsicID();
    if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat)
      for (CallInst *call : callsTo(function))
        convertInHardware(*call, id == Intrinsic::fptosi_sat, mode.flushDenormals);
    if (function.isDeclaration())
      continue;
    function.addFnAttr("denormal-fp-math-f32",
                       mode.flushDenormals ? "preserve-sign,preserve-sign" : "ieee,ieee");
    // libdevice writes the operations that must not be fused as intrinsics.
    if (mode.contract && function.hasFnAttribute(mathAttribute))
      for (Instruction &instruction : instructions(function))
        if (isa<BinaryOperator>(instruction) && isa<FPMathOperator>(instruction))
          instruction.setHasAllowContract(true);
  }
}

} // namespace warpcc
