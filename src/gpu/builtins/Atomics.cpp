// CUDA's atomic functions are relaxed. Their names spell out the rest: `__ullAtomicMax_block` is an
// unsigned 64-bit maximum that is atomic within the block.
#include "gpu/builtins/Steps.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace warpcc {

static AtomicRMWInst::BinOp operationNamed(StringRef name, bool isFloat, bool isUnsigned) {
  using enum AtomicRMWInst::BinOp;
  return StringSwitch<AtomicRMWInst::BinOp>(name)
      .Case("Add", isFloat ? FAdd : Add)
      .Case("Exch", Xchg)
      .Case("Min", isUnsigned ? UMin : Min)
      .Case("Max", isUnsigned ? UMax : Max)
      .Case("Inc", UIncWrap)
      .Case("Dec", UDecWrap)
      .Case("And", And)
      .Case("Or", Or)
      .Case("Xor", Xor)
      .Default(BAD_BINOP);
}

/// For what the back end would get wrong or make slow.
static Value *inlinePtx(IRBuilder<> &builder, CallInst &call, StringRef operation, StringRef scope,
                        bool isUnsigned) {
  Type *type = call.getType();
  unsigned bits = type->getScalarSizeInBits();
  bool isFloat = type->isFloatingPointTy();
  char kind = is_contained({"And", "Or", "Xor", "Exch", "CAS"}, operation) ? 'b'
              : isFloat                                                    ? 'f'
              : isUnsigned                                                 ? 'u'
                                                                           : 's';
  char holder = isFloat ? (bits == 32 ? 'f' : 'd') : bits == 16 ? 'h' : bits == 32 ? 'r' : 'l';
  bool compares = call.arg_size() == 3;
  std::string text = formatv("atom{0}.{1}.{2}{3} $0, [$1], $2{4};", scope, operation.lower(), kind,
                             bits, compares ? ", $3" : "");
  std::string constraints = formatv(compares ? "={0},l,{0},{0}," : "={0},l,{0},", holder);
  return builder.CreateCall(InlineAsm::get(call.getFunctionType(), text, constraints + "~{memory}",
                                           /*hasSideEffects=*/true),
                            SmallVector<Value *>(call.args()));
}

void lowerAtomicCalls(Module &module) {
  for (Function &function : module) {
    auto [type, rest] = function.getName().split("Atomic");
    auto [operation, scope] = rest.split('_');
    if (!function.isDeclaration() ||
        !is_contained({"__i", "__u", "__us", "__ll", "__ill", "__ull", "__f", "__d"}, type))
      continue;
    bool isUnsigned = type.starts_with("__u");
    AtomicRMWInst::BinOp update =
        operationNamed(operation, function.getReturnType()->isFloatingPointTy(), isUnsigned);
    if (update == AtomicRMWInst::BAD_BINOP && operation != "CAS")
      continue;

    constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;
    SyncScope::ID among =
        module.getContext().getOrInsertSyncScopeID(scope == "block" ? "block" : "device");
    for (CallInst *call : callsTo(function)) {
      IRBuilder<> builder(call);
      Value *address = call->getArgOperand(0), *operand = call->getArgOperand(1), *old;
      if (scope == "system" || type == "__us")
        old = inlinePtx(builder, *call, operation, scope == "system" ? ".sys" : "", isUnsigned);
      else if (operation == "CAS")
        old = builder.CreateExtractValue(builder.CreateAtomicCmpXchg(address, operand,
                                                                     call->getArgOperand(2), {},
                                                                     relaxed, relaxed, among),
                                         0);
      else
        old = builder.CreateAtomicRMW(update, address, operand, {}, relaxed, among);
      call->replaceAllUsesWith(old);
      call->eraseFromParent();
    }
  }
}

} // namespace warpcc
