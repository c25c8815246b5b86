#include "gpu/Registration.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace warpcc {

/// The kernel stubs or the variables that are passed to one of cudart's registration functions.
static SmallVector<GlobalObject *> registeredBy(Module &host, StringRef function) {
  SmallVector<GlobalObject *> symbols;
  if (Function *callee = host.getFunction(function))
    for (User *user : callee->users())
      if (auto *call = dyn_cast<CallBase>(user))
        if (auto *symbol = dyn_cast<GlobalObject>(call->getArgOperand(1)->stripPointerCasts());
            symbol && !symbol->isDeclaration() && !symbol->hasLocalLinkage())
          symbols.push_back(symbol);
  return symbols;
}

/// Clang derives the name from the source's path as typed, so two `init.cu` would clash.
static void renameModule(Module &host, const std::string &id) {
  for (GlobalValue &symbol : host.global_values())
    for (StringRef prefix : {"__fatbinwrap", "__cudaRegisterLinkedBinary"})
      if (symbol.getName().starts_with((prefix + "__nv_").str()))
        symbol.setName(prefix + id);
  for (GlobalVariable &variable : host.globals())
    if (variable.getSection() == "__nv_module_id")
      variable.replaceInitializer(ConstantDataArray::getString(host.getContext(), id));
}

/// Clang's constructor passes the function that registers each symbol, and the fatbin, to a function
/// that the device link would define. This defines it, to register the module by itself.
static void registerWithoutDeviceLink(Module &host, const std::string &id) {
  Function *linked = host.getFunction("__cudaRegisterLinkedBinary" + id);
  if (!linked)
    return;
  linked->setName("__cuda_register_module");
  linked->setLinkage(GlobalValue::InternalLinkage);
  IRBuilder<> builder(BasicBlock::Create(host.getContext(), "", linked));
  Type *pointer = builder.getPtrTy(), *nothing = builder.getVoidTy();
  Value *handle = builder.CreateCall(
      host.getOrInsertFunction("__cudaRegisterFatBinary", pointer, pointer), linked->getArg(1));
  auto *takesHandle = FunctionType::get(nothing, pointer, false);
  builder.CreateCall(takesHandle, linked->getArg(0), handle);
  builder.CreateCall(host.getOrInsertFunction("__cudaRegisterFatBinaryEnd", takesHandle), handle);
  auto *library = cast<GlobalValue>(host.getOrInsertGlobal("__dso_handle", builder.getInt8Ty()));
  library->setVisibility(GlobalValue::HiddenVisibility);
  builder.CreateCall(
      host.getOrInsertFunction("__cxa_atexit", builder.getInt32Ty(), pointer, pointer, pointer),
      {host.getOrInsertFunction("__cudaUnregisterFatBinary", takesHandle).getCallee(), handle,
       library});
  builder.CreateRetVoid();
}

void applyHostLinkage(Module &host, const HostLinkage &linkage) {
  if (!linkage.moduleId.empty())
    renameModule(host, linkage.moduleId);
  if (!linkage.moduleId.empty() && !linkage.awaitsDeviceLink)
    registerWithoutDeviceLink(host, linkage.moduleId);
  // An explicit instantiation is there for other objects to launch, so it stays shared.
  if (linkage.privateTemplateKernels && linkage.moduleId.empty())
    for (GlobalObject *stub : registeredBy(host, "__cudaRegisterFunction"))
      if (stub->hasLinkOnceLinkage()) {
        stub->setComdat(nullptr);
        stub->setLinkage(GlobalValue::InternalLinkage);
      }
  // nvcc hides them unless the source exports them. The IR cannot tell the two apart, and
  // protected visibility serves both.
  if (linkage.localSymbols)
    for (StringRef function : {"__cudaRegisterFunction", "__cudaRegisterVar"})
      for (GlobalObject *symbol : registeredBy(host, function))
        if (symbol->hasDefaultVisibility())
          symbol->setVisibility(GlobalValue::ProtectedVisibility);
}

} // namespace warpcc
