// Lowers one piece of PTX with no program around it, for the unit tests and the fuzzer.
#pragma once

#include "cpu/ptx/LowerPtx.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Verifier.h>

namespace warpcc::cpu {

/// Lowers one call whose operands are unknown, and returns the refusals. Aborts on invalid IR.
inline std::string lowerCall(llvm::Module &module, llvm::FunctionCallee callee) {
  using namespace llvm;
  Function *caller =
      Function::Create(callee.getFunctionType(), GlobalValue::ExternalLinkage, "", module);
  IRBuilder<> ir(BasicBlock::Create(module.getContext(), "", caller));
  SmallVector<Value *> arguments(make_pointer_range(caller->args()));
  Value *result = ir.CreateCall(callee, arguments);
  ir.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  CpuOptions options;
  Lowering lowering(module, options);
  lowerPtx(lowering);
  std::string refusals = toString(lowering.takeRefusals());
  if (refusals.empty() && verifyModule(module, &errs()))
    report_fatal_error("PTX was lowered to invalid IR");
  return refusals;
}

/// For `asm(text : "=r"(...) : "r"(...), "l"(...))`.
inline std::string lowerAsm(llvm::StringRef text) {
  using namespace llvm;
  LLVMContext context;
  Module module("test.cu", context);
  Type *word = Type::getInt32Ty(context);
  auto *type = FunctionType::get(word, {word, Type::getInt64Ty(context)}, false);
  return lowerCall(module, InlineAsm::get(type, text, "=r,r,l", true));
}

} // namespace warpcc::cpu
