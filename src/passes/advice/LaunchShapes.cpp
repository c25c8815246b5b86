// `kernel<<<grid, block, bytes>>>(...)` is a call that pushes the shape, and then a call to the
// kernel's stub. The shape passes through dim3's constructor and a few variables on its way, so a
// copy of each launching function is simplified until constants show.
#include "passes/advice/LaunchShapes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace warpcc {

static constexpr StringLiteral pushName = "__cudaPushCallConfiguration";

static bool isDim3Member(const GlobalValue &value) {
  return value.getName().starts_with("_ZN4dim3");
}

/// The functions that call `name`.
static SmallPtrSet<const Value *, 8> callersOf(const Module &module, StringRef name) {
  SmallPtrSet<const Value *, 8> callers;
  if (const Function *callee = module.getFunction(name))
    for (const User *user : callee->users())
      if (const auto *call = dyn_cast<CallBase>(user))
        callers.insert(call->getFunction());
  return callers;
}

static void simplify(Module &module) {
  for (Function &function : module) {
    function.removeFnAttr(Attribute::OptimizeNone);
    if (isDim3Member(function) && !function.isDeclaration()) {
      function.removeFnAttr(Attribute::NoInline);
      function.addFnAttr(Attribute::AlwaysInline);
    }
  }
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(
      passes, "always-inline,function(sroa,instcombine<no-verify-fixpoint>)"));
  passes.run(module, modules);
}

/// A dim3 travels as its x and y in one word, then z.
static std::optional<LaunchShape> shapeOf(const CallBase &push) {
  enum { BlockXy = 2, BlockZ, SharedBytes };
  auto *xy = dyn_cast<ConstantInt>(push.getArgOperand(BlockXy));
  auto *z = dyn_cast<ConstantInt>(push.getArgOperand(BlockZ));
  if (!xy || !z)
    return std::nullopt;
  auto *bytes = dyn_cast<ConstantInt>(push.getArgOperand(SharedBytes));
  LaunchShape shape = {
      {Lo_32(xy->getZExtValue()), Hi_32(xy->getZExtValue()), Lo_32(z->getZExtValue())},
      bytes ? std::optional<unsigned>(bytes->getLimitedValue(INT_MAX)) : std::nullopt};
  bool isSane = all_of(shape.block, [](unsigned size) { return size > 0 && size <= 1024; });
  return isSane ? std::optional(shape) : std::nullopt;
}

StringMap<LaunchShape> findLaunchShapes(const Module &host) {
  auto launchers = callersOf(host, pushName), stubs = callersOf(host, "__cudaPopCallConfiguration");
  ValueToValueMapTy copies;
  std::unique_ptr<Module> copy = CloneModule(host, copies, [&](const GlobalValue *value) {
    return launchers.contains(value) || isDim3Member(*value);
  });
  simplify(*copy);

  // Clang lays a launch's blocks out in order, with those of its arguments in between.
  StringMap<LaunchShape> shapes;
  for (Function &function : *copy) {
    std::optional<LaunchShape> pushed;
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      StringRef callee = call ? call->getCalledOperand()->getName() : "";
      if (callee == pushName)
        pushed = shapeOf(*call);
      else if (pushed && stubs.contains(host.getFunction(callee)))
        shapes.try_emplace(callee, *std::exchange(pushed, std::nullopt));
    }
  }
  return shapes;
}

} // namespace warpcc
