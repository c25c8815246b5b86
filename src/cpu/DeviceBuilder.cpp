#include "cpu/DeviceBuilder.h"

using namespace llvm;

namespace warpcc::cpu {

GlobalVariable &threadVariable(Module &module, StringRef name, size_t bytes) {
  auto *type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  GlobalVariable &variable = *module.getOrInsertGlobal(name, type);
  variable.setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  variable.setAlignment(Align(alignof(void *)));
  return variable;
}

GlobalVariable &contextVariable(Module &module) {
  return threadVariable(module, "__warpcc_context", sizeof(DeviceContext));
}

Value *DeviceBuilder::contextAddress(size_t offset) {
  return CreateInBoundsPtrAdd(&contextVariable(lowering.module), getInt64(offset));
}

IrValue DeviceBuilder::loadInvariant(Type *type, size_t offset) {
  LoadInst *load = CreateLoad(type, contextAddress(offset));
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(getContext(), {}));
  return term(load);
}

IrValue DeviceBuilder::callPrimitive(StringRef name, FunctionType *type,
                                     ArrayRef<Value *> arguments) {
  FunctionCallee callee = lowering.module.getOrInsertFunction(name, type);
  cast<Function>(callee.getCallee())->setDoesNotThrow();
  return term(CreateCall(callee, arguments));
}

AllocaInst *DeviceBuilder::temporary(Type *type) {
  BasicBlock &entry = GetInsertBlock()->getParent()->getEntryBlock();
  return new AllocaInst(type, 0, "", entry.begin());
}

static Constant *linkerSymbol(Module &module, const Twine &name) {
  GlobalVariable *symbol =
      module.getOrInsertGlobal(name.str(), ArrayType::get(Type::getInt8Ty(module.getContext()), 0));
  symbol->setLinkage(GlobalValue::ExternalWeakLinkage);
  symbol->setVisibility(GlobalValue::HiddenVisibility);
  return symbol;
}

Constant *DeviceBuilder::sectionStart(StringRef section) {
  return linkerSymbol(lowering.module, "__start_" + section);
}

IrValue DeviceBuilder::sectionSize(StringRef section) {
  return term(linkerSymbol(lowering.module, "__stop_" + section)).asInteger() -
         term(sectionStart(section)).asInteger();
}

Value *DeviceBuilder::baseOf(unsigned space) {
  switch (space) {
  case SharedSpace:
  case ClusterSpace:
    return load(CONTEXT(block.sharedWindow));
  case LocalSpace:
    return load(CONTEXT(thread.stackBottom));
  case ConstantSpace:
    return sectionStart(constantSection);
  default:
    return nullptr;
  }
}

} // namespace warpcc::cpu
