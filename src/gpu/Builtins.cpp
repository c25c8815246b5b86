#include "gpu/Builtins.h"

#include "gpu/builtins/Steps.h"
#include "passes/Kernels.h"
#include "passes/Relocatable.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

using namespace llvm;

namespace warpcc {

/// The host finds kernels and variables by name. Only relocatable code shows more to the outside.
/// There too, every module that calls an inline function has a copy, which may as well be its own.
static bool isExported(const Function &function, const GpuOptions &options) {
  if (function.hasLinkOnceODRLinkage())
    return options.relocatable && function.hasAddressTaken();
  return (options.relocatable || options.keepFunctions) && !function.isDiscardableIfUnused();
}

static void dropUnreachableCode(Module &module, const GpuOptions &options) {
  for (Function &function : module) {
    if (function.isDeclaration() || isKernel(function))
      continue;
    function.setComdat(nullptr);
    if (!isExported(function, options))
      function.setLinkage(GlobalValue::InternalLinkage);
    else if (function.isInterposable()) // The link may put another body in its place.
      function.addFnAttr(Attribute::NoInline);
  }
  ModuleAnalysisManager unused;
  GlobalDCEPass().run(module, unused);
}

static bool isSuppliedByDriver(StringRef name) {
  return is_contained({"vprintf", "malloc", "free", "__assertfail"}, name) ||
         name.starts_with("cuda") || name.starts_with("__cuda");
}

static std::string explainUndefined(StringRef symbol) {
  // The toolkit still declares these, but no GPU that it supports has the instructions.
  if (is_contained({"__any", "__all", "__ballot"}, symbol))
    return formatv("CUDA no longer has '{0}'; use {0}_sync(mask, ...)", symbol);
  return "'" + demangle(symbol) +
         "' has no device definition in this file; define it here, or build with -rdc=true";
}

/// Code that can never run may call anything, as under nvcc, so this waits for the optimiser.
void reportUndefinedFunctions(Module &module) {
  if (isRelocatable(module))
    return;
  for (Function &callee : module) {
    if (!callee.isDeclaration() || callee.isIntrinsic() || isSuppliedByDriver(callee.getName()))
      continue;
    auto use = find_if(callee.users(), IsaPred<Instruction>);
    if (use == callee.user_end())
      continue;
    auto *call = cast<Instruction>(*use);
    module.getContext().diagnose(DiagnosticInfoUnsupported(
        *call->getFunction(), explainUndefined(callee.getName()), call->getDebugLoc()));
  }
}

static void restrictParameters(Module &module) {
  for (Function &kernel : make_filter_range(module, isKernel))
    for (Argument &parameter : kernel.args())
      if (parameter.getType()->isPointerTy() && !parameter.hasByValAttr())
        parameter.addAttr(Attribute::NoAlias);
}

Error resolveBuiltins(Module &module, const GpuOptions &options) {
  if (options.relocatable)
    markRelocatable(module);
  if (options.restrictParameters)
    restrictParameters(module);
  applyAnnotations(module);
  dropUnreachableCode(module, options);
  lowerLongDouble(module);
  lowerBuiltinVariables(module);
  lowerTextureCalls(module);
  lowerAtomicCalls(module);
  lowerWideConversions(module);
  localizeSharedAddresses(module);
  if (Error error = linkDeviceLibraries(module, options))
    return error;
  applyNumericMode(module, options.numeric);
  dropUnreachableCode(module, options);
  return Error::success();
}

} // namespace warpcc
