#include "gpu/builtins/Steps.h"
#include "passes/Kernels.h"
#include "support/Error.h"
#include "support/Resources.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace warpcc {

/// Functions are read only when they are linked.
static Expected<std::unique_ptr<Module>> openLibrary(StringRef path, const Module &user) {
  SMDiagnostic problem;
  std::unique_ptr library = getLazyIRFileModule(path, problem, user.getContext(), true);
  if (!library)
    return userError("cannot read '{0}': {1}", path, problem.getMessage());
  library->setTargetTriple(user.getTargetTriple());
  library->setDataLayout(user.getDataLayout());
  if (NamedMDNode *flags = library->getModuleFlagsMetadata())
    flags->eraseFromParent();
  return library;
}

static Error linkNeeded(Module &module, std::unique_ptr<Module> library, StringRef attribute) {
  auto adopt = [&](Module &module, const StringSet<> &linked) {
    for (StringRef name : linked.keys()) {
      GlobalValue *value = module.getNamedValue(name);
      value->setLinkage(GlobalValue::InternalLinkage);
      auto *function = dyn_cast<Function>(value);
      if (!function)
        continue;
      for (StringRef inherited : {"target-cpu", "target-features", "no-builtins"})
        function->removeFnAttr(inherited);
      function->addFnAttr(attribute);
      if (!function->hasFnAttribute(Attribute::NoInline))
        function->addFnAttr(Attribute::AlwaysInline);
    }
  };
  std::string path = library->getModuleIdentifier();
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, adopt))
    return userError("cannot link '{0}' into the device code", path);
  return Error::success();
}

/// The back end has no code for the one intrinsic.
static bool needsDefinition(const Function &function) {
  return function.isDeclaration() &&
         (!function.isIntrinsic() || function.getIntrinsicID() == Intrinsic::powi);
}

/// The function of libdevice that implements `declared`, if any.
static Function *counterpart(const Function &declared, Module &libdevice, const NumericMode &mode) {
  auto find = [&](const Twine &name) {
    Function *found = libdevice.getFunction(("__nv_" + name).str());
    return found && found->getFunctionType() == declared.getFunctionType() ? found : nullptr;
  };
  if (declared.getIntrinsicID() == Intrinsic::powi)
    return find(declared.getReturnType()->isFloatTy() ? "powif" : "powi");
  StringRef name = declared.getName();
  bool isIntrinsic = name.consume_front("__");
  if (isIntrinsic || mode.fastIntrinsics)
    if (Function *fast = find("fast_" + name))
      return fast;
  name = StringSwitch<StringRef>(name)
             .Case("finite", "isfinited")
             .Case("isinf", "isinfd")
             .Case("isnan", "isnand")
             .Case("signbit", "signbitd")
             .Default(name);
  if (Function *same = find(name))
    return same;
  // On the device, `long` is `long long`.
  return name.starts_with("lr") || name == "labs" ? find("l" + name) : nullptr;
}

static bool callLibdevice(Module &module, Module &libdevice, const NumericMode &mode) {
  bool needed = false;
  for (Function &declared : make_early_inc_range(module)) {
    if (!needsDefinition(declared))
      continue;
    if (Function *found = counterpart(declared, libdevice, mode)) {
      declared.replaceAllUsesWith(
          module.getOrInsertFunction(found->getName(), found->getFunctionType()).getCallee());
      declared.eraseFromParent();
      needed = true;
    } else {
      needed |=
          declared.getName().starts_with("__nv_") && libdevice.getFunction(declared.getName());
    }
  }
  return needed;
}

/// libdevice asks the compiler which version of a function is wanted.
static void answerReflection(Module &module, const GpuOptions &options) {
  SmallPtrSet<Function *, 8> askers;
  for (StringRef name : {"__nvvm_reflect", "llvm.nvvm.reflect"}) {
    Function *reflect = module.getFunction(name);
    for (CallInst *call : reflect ? callsTo(*reflect) : SmallVector<CallInst *>()) {
      StringRef question;
      getConstantStringInfo(call->getArgOperand(0), question);
      unsigned answer = StringSwitch<unsigned>(question)
                            .Case("__CUDA_FTZ", options.numeric.flushDenormals)
                            .Case("__CUDA_PREC_SQRT", options.numeric.preciseSqrt)
                            .Case("__CUDA_PREC_DIV", options.numeric.preciseDivide)
                            .Case("__CUDA_ARCH", options.architecture.number * 10)
                            .Default(0);
      askers.insert(call->getFunction());
      call->replaceAllUsesWith(ConstantInt::get(call->getType(), answer));
      call->eraseFromParent();
    }
  }
  // The other versions may use instructions that this architecture lacks.
  for (Function *function : askers) {
    for (BasicBlock &block : *function)
      SimplifyInstructionsInBlock(&block);
    removeUnreachableBlocks(*function);
  }
}

Error linkDeviceLibraries(Module &module, const GpuOptions &options) {
  if (none_of(module, needsDefinition))
    return Error::success();
  std::unique_ptr<Module> ours, libdevice;
  if (Error error = openLibrary(resourcePath("device.bc"), module).moveInto(ours))
    return error;
  if (Error error = openLibrary(options.libdevicePath, module).moveInto(libdevice))
    return error;

  // Once first, so that the fast `fdividef` wins over ours; again for what ours calls.
  bool needed = callLibdevice(module, *libdevice, options.numeric);
  if (Error error = linkNeeded(module, std::move(ours), builtinAttribute))
    return error;
  if (!callLibdevice(module, *libdevice, options.numeric) && !needed)
    return Error::success();
  if (Error error = linkNeeded(module, std::move(libdevice), mathAttribute))
    return error;
  answerReflection(module, options);
  return Error::success();
}

} // namespace warpcc
