#include "passes/Effects.h"

#include "passes/Kernels.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warpcc {

using enum Effects;

constexpr Effects anything =
    Barrier | WarpCollective | InterThreadCommunication | Placement | Opaque;

static Effects getOpcodeEffects(StringRef opcode) {
  static constexpr StringLiteral arithmetic[] = {
      "abs",  "add",      "and",      "bfe",  "bfi",   "bfind", "bmsk",  "brev",      "clz",
      "cnot", "copysign", "cos",      "cvt",  "cvta",  "div",   "dp2a",  "dp4a",      "ex2",
      "fma",  "fns",      "isspacep", "lg2",  "lop3",  "mad",   "mad24", "max",       "min",
      "mov",  "mul",      "mul24",    "neg",  "not",   "or",    "popc",  "prmt",      "rcp",
      "rem",  "rsqrt",    "sad",      "selp", "set",   "setp",  "shf",   "shl",       "shr",
      "sin",  "slct",     "sqrt",     "sub",  "szext", "tanh",  "testp", "vabsdiff4", "xor"};
  if (is_contained(arithmetic, opcode))
    return None;
  // The carry flag is state that passes from one statement to the next.
  if (is_contained({"addc", "subc", "madc"}, opcode))
    return Opaque;
  if (is_contained({"tex", "tld4", "txq"}, opcode))
    return Texture;
  if (is_contained({"shfl", "vote", "match", "redux", "activemask", "mma", "elect"}, opcode))
    return WarpCollective;
  if (is_contained({"ld", "st", "atom", "red", "suld", "sust", "prefetch"}, opcode))
    return Opaque | InterThreadCommunication;
  return anything;
}

Effects computeEffects(const InlineAsm &ptx) {
  StringRef text = ptx.getAsmString();
  Effects effects = None;
  for (StringRef statement : split(text, ';')) {
    statement = statement.ltrim(" \t\r\n{}$()");
    if (statement.starts_with("@"))
      statement = statement.drop_until(isSpace).ltrim();
    if (!statement.empty() && !statement.starts_with(".reg"))
      effects |= getOpcodeEffects(statement.take_while(isAlnum));
  }
  // So are registers that a statement declares outside any braces.
  if (text.contains(".reg") && !text.contains('{') && !text.contains("$("))
    effects |= Opaque;
  if (text.contains('%')) // Possibly a special register.
    effects |= Placement;
  return effects;
}

static Effects getIntrinsicEffects(const IntrinsicInst &call) {
  StringRef name = call.getCalledFunction()->getName();
  if (auto *transfer = dyn_cast<MemIntrinsic>(&call))
    return transfer->isVolatile() ? Opaque | InterThreadCommunication : Opaque;
  if (launchRegisterOf(&call) || call.isAssumeLikeIntrinsic() || name == "llvm.trap")
    return None;
  if (!name.consume_front("llvm.nvvm."))
    return call.mayReadOrWriteMemory() ? Opaque : None;
  if (name.starts_with("read.ptx.sreg."))
    return Placement;
  if (name.starts_with("barrier.cta."))
    return Barrier;
  if (name.starts_with("membar") || name.starts_with("fence"))
    return InterThreadCommunication;
  for (StringRef collective : {"shfl.", "vote.", "match.", "redux.", "bar.warp.", "activemask"})
    if (name.starts_with(collective))
      return WarpCollective;
  return call.mayReadOrWriteMemory() || call.isConvergent() ? anything : None;
}

static Effects computeEffects(const Instruction &instruction,
                              SmallPtrSetImpl<const Function *> &seen) {
  if (instruction.isAtomic() || (instruction.isVolatile() && !isa<CallBase>(instruction))) {
    auto *update = dyn_cast<AtomicRMWInst>(&instruction);
    return update && update->use_empty() && update->getOperation() != AtomicRMWInst::Xchg &&
                   update->getOrdering() == AtomicOrdering::Monotonic
               ? UnusedResultAtomic
               : InterThreadCommunication;
  }
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return None;
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(call))
    return getIntrinsicEffects(*intrinsic);
  if (const auto *ptx = dyn_cast<InlineAsm>(call->getCalledOperand())) {
    // A "memory" clobber on an empty statement is how programs write a compiler fence.
    bool isFence = ptx->getConstraintString().contains("{memory}");
    return computeEffects(*ptx) | (isFence ? InterThreadCommunication : None);
  }
  if (isDiagnosticCall(*call))
    return Opaque;
  const Function *callee = call->getCalledFunction();
  if (!callee || callee->isDeclaration())
    return callee && callee->isSpeculatable() ? None : anything;
  if (callee->hasFnAttribute(mathAttribute))
    return call->doesNotAccessMemory() ? None : Opaque;
  Effects effects = Opaque;
  if (seen.insert(callee).second)
    for (const Instruction &inner : instructions(callee))
      effects |= computeEffects(inner, seen);
  return effects;
}

Effects computeEffects(const Instruction &instruction) {
  SmallPtrSet<const Function *, 8> seen;
  return computeEffects(instruction, seen);
}

Effects computeEffects(const Function &function) {
  SmallPtrSet<const Function *, 8> seen;
  Effects effects = None;
  for (const Instruction &instruction : instructions(function))
    effects |= computeEffects(instruction, seen);
  return effects;
}

bool isDiagnosticCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && (callee->getName() == "vprintf" || callee->getName() == "__assertfail");
}

} // namespace warpcc
