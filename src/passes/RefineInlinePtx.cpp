// Clang assumes the worst of inline PTX: that it synchronises, so no loop around it may be unrolled
// and no branch moved. Most statements are plain arithmetic, and `__ldg` is a load.
//
//   asm("ld.global.nc.f32 %0, [%1];" ...)   =>   load float, ptr addrspace(1) %p, !invariant.load
//
// A real load can be merged with its neighbours and take a constant offset.
#include "passes/AliasScopes.h"
#include "passes/Effects.h"
#include "passes/Kernels.h"
#include "passes/Passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace warpcc {

static bool raiseReadOnlyLoad(CallInst &call, StringRef text) {
  if (!text.starts_with("ld.global.nc.") || call.arg_size() != 1 ||
      !call.getArgOperand(0)->getType()->isPointerTy())
    return false;
  static const Regex form(
      R"(^ld\.global\.nc(\.v[24])?\.([bsuf])(8|16|32|64) +)"
      R"((\$0|\$\(\$0, *\$1(, *\$2, *\$3)?\$\)|\{\$0, *\$1(, *\$2, *\$3)?\}), *\[\$[124]\];$)");
  SmallVector<StringRef> parts;
  if (!form.match(text, &parts))
    return false;
  auto *results = dyn_cast<StructType>(call.getType());
  Type *holder = results ? results->getElementType(0) : call.getType();
  unsigned count = results ? results->getNumElements() : 1, bits = 0;
  parts[3].getAsInteger(10, bits);
  unsigned holderBits = holder->getScalarSizeInBits();
  if ((results && !results->containsHomogeneousTypes()) || holder->isVectorTy() ||
      (holder->isIntegerTy() ? holderBits < bits : holderBits != bits))
    return false;

  IRBuilder<> builder(&call);
  Type *element = holder->isIntegerTy() ? builder.getIntNTy(bits) : holder;
  LoadInst *load = builder.CreateAlignedLoad(
      results ? FixedVectorType::get(element, count) : element,
      builder.CreateAddrSpaceCast(call.getArgOperand(0), builder.getPtrTy(GlobalSpace)),
      Align(count * bits / 8));
  markReadOnly(*load);
  auto widen = [&](Value *value) {
    return element == holder ? value : builder.CreateIntCast(value, holder, parts[2] == "s");
  };
  Value *result = results ? PoisonValue::get(results) : widen(load);
  for (unsigned i = 0; results && i < count; ++i)
    result = builder.CreateInsertValue(result, widen(builder.CreateExtractElement(load, i)), i);
  call.replaceAllUsesWith(result);
  call.eraseFromParent();
  return true;
}

bool refineInlinePtx(Function &function, FunctionAnalysisManager &) {
  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    auto *ptx = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    if (!ptx)
      continue;
    if (raiseReadOnlyLoad(*call, ptx->getAsmString())) {
      changed = true;
    } else if (!includesAny(computeEffects(*ptx), Effects::Barrier | Effects::WarpCollective)) {
      call->setNotConvergent();
      changed = true;
    }
  }
  return changed;
}

} // namespace warpcc
