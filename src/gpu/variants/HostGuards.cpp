#include "gpu/variants/HostGuards.h"

#include "runtime/launch/Records.h"
#include "support/Resources.h"
#include "support/Workspace.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {

/// cudaStreamPerThread.
constexpr uint64_t perThreadStream = 2;

static CallInst *callGuard(Instruction &insertionPoint, StringRef name, Type *result,
                           ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (Value *argument : arguments)
    types.push_back(argument->getType());
  FunctionCallee guard = insertionPoint.getModule()->getOrInsertFunction(
      name, FunctionType::get(result, types, false));
  cast<Function>(guard.getCallee())->setVisibility(GlobalValue::HiddenVisibility);
  return IRBuilder<>(&insertionPoint).CreateCall(guard, arguments);
}

namespace {

/// A function of the runtime API that names a kernel, and its entry in runtime/launch/RuntimeHooks.h.
struct RuntimeHook {
  enum Kind {
    /// `argument = entryPoint(arguments...)`, before the call.
    ReplaceKernel,
    /// `argument = entryPoint(argument, buffer)`, before the call.
    ReplaceNode,
    /// `entryPoint(status, argument, laterArguments...)`, after the call.
    Notify,
  };
  StringLiteral function, entryPoint;
  Kind kind;
  /// Among the IR's arguments; -1 is the last.
  int argumentIndex;
};

} // namespace

constexpr StringLiteral fitKernelNode = WARPCC_GUARD_SYMBOL("fit_kernel_node"),
                        fitNode = WARPCC_GUARD_SYMBOL("fit_node"),
                        onKernelLoaded = WARPCC_GUARD_SYMBOL("on_kernel_loaded");

// clang-format off
constexpr RuntimeHook runtimeHooks[] = {
  {"cudaLaunchKernel", WARPCC_GUARD_SYMBOL("fit_launch"), RuntimeHook::ReplaceKernel, 0},
  {"cudaLaunchCooperativeKernel", WARPCC_GUARD_SYMBOL("fit_cooperative_launch"), RuntimeHook::ReplaceKernel, 0},
  {"cudaLaunchKernelExC", WARPCC_GUARD_SYMBOL("fit_extended_launch"), RuntimeHook::ReplaceKernel, 1},
  {"cudaGraphAddKernelNode", fitKernelNode, RuntimeHook::ReplaceNode, -1},
  {"cudaGraphKernelNodeSetParams", fitKernelNode, RuntimeHook::ReplaceNode, -1},
  {"cudaGraphExecKernelNodeSetParams", fitKernelNode, RuntimeHook::ReplaceNode, -1},
  {"cudaGraphAddNode", fitNode, RuntimeHook::ReplaceNode, -1},
  {"cudaGraphNodeSetParams", fitNode, RuntimeHook::ReplaceNode, -1},
  {"cudaGraphExecNodeSetParams", fitNode, RuntimeHook::ReplaceNode, -1},
  {"cudaGraphKernelNodeGetParams", WARPCC_GUARD_SYMBOL("restore_kernel_node"), RuntimeHook::Notify, 1},
  {"cudaFuncSetAttribute", WARPCC_GUARD_SYMBOL("on_attribute_set"), RuntimeHook::Notify, 0},
  {"cudaFuncGetAttributes", onKernelLoaded, RuntimeHook::Notify, 1},
  {"cudaFuncSetCacheConfig", onKernelLoaded, RuntimeHook::Notify, 0},
  {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", onKernelLoaded, RuntimeHook::Notify, 1},
  {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", onKernelLoaded, RuntimeHook::Notify, 1},
  {"cudaGetFuncBySymbol", onKernelLoaded, RuntimeHook::Notify, 1},
};
// clang-format on

/// Sends every use of `function` through a thunk that also calls the hook.
static void insertHook(Function &function, const RuntimeHook &hook) {
  Function *thunk = Function::Create(function.getFunctionType(), GlobalValue::InternalLinkage,
                                     "warpcc.hook", function.getParent());
  thunk->setUWTableKind(function.getParent()->getUwtable());
  function.replaceAllUsesWith(thunk);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", thunk));
  SmallVector<Value *> arguments(make_pointer_range(thunk->args()));
  CallInst *call = builder.CreateCall(&function, arguments);
  Instruction *exit = builder.CreateRet(call);
  unsigned index = (hook.argumentIndex + arguments.size()) % arguments.size();
  if (hook.kind == RuntimeHook::Notify) {
    arguments.erase(arguments.begin(), arguments.begin() + index);
    arguments.insert(arguments.begin(), call);
    callGuard(*exit, hook.entryPoint, builder.getVoidTy(), arguments);
    return;
  }
  if (hook.kind == RuntimeHook::ReplaceNode) {
    Type *buffer = ArrayType::get(builder.getInt64Ty(), launch::nodeParameterBytes / 8);
    arguments = {arguments[index], IRBuilder<>(call).CreateAlloca(buffer)};
  }
  call->setArgOperand(index, callGuard(*call, hook.entryPoint, builder.getPtrTy(), arguments));
}

/// Returns whether the module calls any function that has a hook.
static bool hookRuntimeCalls(Module &host) {
  bool hasHooks = false;
  for (const RuntimeHook &hook : runtimeHooks)
    for (StringRef suffix : {"", "_ptsz", "_v2"})
      if (Function *function = host.getFunction((hook.function + suffix).str());
          function && function->isDeclaration() && !function->use_empty()) {
        insertHook(*function, hook);
        hasHooks = true;
      }
  return hasHooks;
}

static CallInst *launchIn(Function &stub) {
  for (Instruction &instruction : instructions(stub))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && call->getCalledOperand()->getName().starts_with("cudaLaunchKernel"))
      return call;
  return nullptr;
}

static GlobalVariable *zeroedBytes(Module &host, size_t size, const Twine &name) {
  Type *type = ArrayType::get(Type::getInt8Ty(host.getContext()), size);
  auto *variable = new GlobalVariable(host, type, false, GlobalValue::InternalLinkage,
                                      Constant::getNullValue(type), name);
  variable->setAlignment(Align(8));
  return variable;
}

/// Returns whether the module has any stub.
static bool guardStubs(Module &host) {
  Function *registration = host.getFunction("__cuda_register_globals");
  if (!registration)
    return false;
  // Neither this run of calls nor a stub is faster for being optimised with its callers.
  registration->addFnAttr(Attribute::NoInline);
  registration->addFnAttr(Attribute::OptimizeNone);
  GlobalVariable *table = nullptr;
  for (Instruction &instruction : instructions(*registration)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || call->getCalledOperand()->getName() != "__cudaRegisterFunction")
      continue;
    enum { ModuleHandle, Stub, Symbol };
    CallInst *launch = launchIn(*cast<Function>(call->getArgOperand(Stub)));
    if (!launch)
      continue;
    if (!launch->getFunction()->hasFnAttribute(Attribute::AlwaysInline))
      launch->getFunction()->addFnAttr(Attribute::NoInline);
    if (!table) {
      table = zeroedBytes(host, sizeof(launch::KernelRecord), "warpcc.variants");
      table->setConstant(true);
      table->setSection(variantSection);
    }
    Value *state = zeroedBytes(host, sizeof(launch::KernelState), "warpcc.kernel");
    callGuard(*call, WARPCC_GUARD_SYMBOL("register_variants"), Type::getVoidTy(host.getContext()),
              {call->getArgOperand(ModuleHandle), call->getArgOperand(Stub),
               call->getArgOperand(Symbol), table, state});

    IRBuilder<> builder(launch);
    bool isPerThread = launch->getCalledOperand()->getName().ends_with("_ptsz");
    SmallVector<Value *> arguments(launch->args());
    append_values(arguments, state,
                  builder.CreateIntToPtr(builder.getInt64(isPerThread ? perThreadStream : 0),
                                         builder.getPtrTy()));
    launch->replaceAllUsesWith(
        callGuard(*launch, WARPCC_GUARD_SYMBOL("guarded_launch"), launch->getType(), arguments));
    launch->eraseFromParent();
  }
  return table != nullptr;
}

Error guardLaunches(Module &host) {
  bool hasStubs = guardStubs(host);
  if (!hookRuntimeCalls(host) && !hasStubs)
    return Error::success();
  Expected<std::string> guard = readFile(resourcePath("guard.s"));
  if (!guard)
    return guard.takeError();
  host.appendModuleInlineAsm(*guard);
  return Error::success();
}

} // namespace warpcc
