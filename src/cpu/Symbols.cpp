#include "cpu/Symbols.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warpcc::cpu {

constexpr StringLiteral runtimePrefix = "__warpcc_";

static bool isInRuntime(StringRef name) {
  if (name.consume_front("__cudaCDP2"))
    return is_contained({"GetParameterBuffer",
                         "LaunchDevice",
                         "GetLastError",
                         "PeekAtLastError",
                         "GetErrorName",
                         "GetErrorString",
                         "GetDevice",
                         "GetDeviceCount",
                         "DeviceGetAttribute",
                         "DeviceGetLimit",
                         "RuntimeGetVersion",
                         "StreamCreateWithFlags",
                         "StreamWaitEvent",
                         "StreamDestroy",
                         "EventCreateWithFlags",
                         "EventRecord",
                         "EventDestroy",
                         "Malloc",
                         "Free",
                         "MemcpyAsync",
                         "Memcpy2DAsync",
                         "MemsetAsync",
                         "Memset2DAsync"},
                        name);
  return is_contained({"vprintf", "malloc", "free", "__assertfail", "__cuda_syscall_aligned_malloc",
                       "__cxa_pure_virtual", "cudaGraphSetConditional"},
                      name);
}

/// The runtime takes structs by address, since x86 would expect small ones in registers.
static void bindToRuntime(Function &function, StringRef name) {
  for (User *user : function.users())
    if (auto *call = dyn_cast<CallInst>(user))
      for (unsigned index = 0; index < call->arg_size(); ++index)
        call->removeParamAttr(index, Attribute::ByVal);
  function.replaceAllUsesWith(
      function.getParent()
          ->getOrInsertFunction((runtimePrefix + name).str(), function.getFunctionType())
          .getCallee());
}

void bindExternalSymbols(Lowering &lowering) {
  for (GlobalObject *each : to_vector(make_pointer_range(lowering.module.global_objects()))) {
    GlobalObject &symbol = *each;
    StringRef name = symbol.getName();
    symbol.removeDeadConstantUsers();
    if (!symbol.isDeclaration() || symbol.use_empty() || name.starts_with("llvm.") ||
        symbol.getAddressSpace() == SharedSpace)
      continue;
    // The default stream of a thread is no different from that of its block here.
    StringRef plainName = name;
    plainName.consume_back("_ptsz");
    if (auto *function = dyn_cast<Function>(&symbol); function && isInRuntime(plainName))
      bindToRuntime(*function, plainName);
    else if (plainName.consume_front("__cudaCDP2"))
      lowering.refuse(symbol,
                      "the CPU target does not support 'cuda" + plainName + "' in device code");
    else if (plainName.starts_with("cuda") || plainName.starts_with("__cuda"))
      lowering.refuse(symbol, "the CPU target does not support '" + name + "' in device code");
    else if (!lowering.options.relocatable)
      lowering.refuse(symbol, "'" + demangle(name) + "' has no device definition in this file; " +
                                  "define it here, or build with -rdc=true");
  }
}

void separateFromHostSymbols(Lowering &lowering) {
  // A hidden symbol must be defined, even if nothing uses it.
  for (Function &function : make_early_inc_range(lowering.module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
  for (GlobalValue &symbol : lowering.module.global_values()) {
    StringRef name = symbol.getName();
    if (name.empty() || name.starts_with("llvm.") || name.starts_with(runtimePrefix) ||
        symbol.hasExternalWeakLinkage())
      continue;
    symbol.setName(name + deviceSuffix);
    if (auto *object = dyn_cast<GlobalObject>(&symbol))
      object->setComdat(nullptr);
    // As on a GPU, device code links within one executable or library.
    if (!lowering.options.relocatable && !symbol.isDeclaration())
      symbol.setLinkage(GlobalValue::InternalLinkage);
    else if (!symbol.hasLocalLinkage())
      symbol.setVisibility(GlobalValue::HiddenVisibility);
  }
}

} // namespace warpcc::cpu
