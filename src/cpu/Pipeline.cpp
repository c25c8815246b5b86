// The CPU pipeline, from top to bottom.
#include "cpu/Pipeline.h"

#include "cpu/AddressSpaces.h"
#include "cpu/Convergence.h"
#include "cpu/DebugInfo.h"
#include "cpu/GpuArithmetic.h"
#include "cpu/HostMachine.h"
#include "cpu/Lockstep.h"
#include "cpu/Lowering.h"
#include "cpu/ModuleRecordEmitter.h"
#include "cpu/Symbols.h"
#include "cpu/check/Instrument.h"
#include "cpu/ptx/LowerPtx.h"
#include "passes/Inliner.h"
#include "passes/PassRunner.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/IPO/ExpandVariadics.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace warpcc {

using namespace cpu;

/// Inlines and fuses as the GPU pipeline does, so that floats round alike and dead code may call
/// anything. It also lets later steps see which loops use the result of an atomic.
static void flatten(Module &module, PassRunner &passes, bool optimize) {
  for (Function *function : getFunctionsInPostOrder(module)) {
    passes.run(*function, "inline", [&](Function &, FunctionAnalysisManager &) {
      return inlineCalls(*function, optimize ? Inlining::Aggressive : Inlining::Forced);
    });
    if (optimize)
      passes.run(*function, "sroa,early-cse,simplifycfg");
    if (optimize && function->hasFnAttribute(mathAttribute))
      describeMathFunction(*function);
    passes.run(*function, "weaken-restrict,align-objects");
  }
  passes.run(module, "globaldce");
  for (Function *function : getFunctionsInPostOrder(module))
    passes.run(*function, optimize ? "fold-math,contract" : "contract");
}

/// The source's hints suit a GPU's registers. And a long SIMD group function has hundreds of loops over its
/// lanes, which would make it many times as long.
static void limitUnrolling(Function &function) {
  constexpr unsigned maxInstructionsToUnroll = 2000;
  for (BasicBlock &block : function)
    block.getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  if (function.getInstructionCount() <= maxInstructionsToUnroll)
    return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    loop->setLoopAlreadyUnrolled();
}

static StringRef lastPasses(const Module &module, const CpuOptions &options) {
  // An oracle for the GPU pipeline should share as few of its passes as it can.
  if (options.emulate)
    return "function(sroa,early-cse,adce)";
  // Calls are inlined and vector code is simplified by now, so these do most of what O1 would.
  constexpr unsigned maxInstructionsForO1 = 100000;
  if (module.getInstructionCount() > maxInstructionsForO1)
    return "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,adce)";
  // O2 is no faster under fibers, and its SLP vectoriser miscompiles the butterflies of an integer
  // DCT in LLVM 22.1.
  return "default<O1>";
}

Error runCpuPipeline(Module &module, const CpuOptions &options) {
  std::unique_ptr<TargetMachine> machine = createHostMachine(options);
  PassRunner::Settings settings{.spaceAlias = false, .verifyEach = options.verifyEach};
  Lowering lowering(module, options);
  auto verify = [&](StringRef step) {
    if (options.verifyEach && verifyModule(module, &errs()))
      reportFatalInternalError("invalid IR after " + step);
  };

  forgetGpuProcessor(module);
  if (options.check)
    markValueLoads(module);
  if (PassRunner passes(*machine, settings); !options.emulate)
    flatten(module, passes, options.optimize);
  ModuleAnalysisManager unused;
  ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(module, unused);
  removeFromUsedLists(module, [](Constant *) { return true; });
  ModuleRecordEmitter records(lowering);

  // What any engine needs. Afterwards the module is plain IR with calls of the primitives, and its
  // pointers still have their address spaces.
  bindExternalSymbols(lowering);
  matchGpuArithmetic(lowering);
  lowerPtx(lowering);
  if (Error error = lowering.takeRefusals())
    return error;
  verify("lowering PTX");

  insertWarpSyncs(lowering);
  addConvergencePoints(lowering);
  if (options.emulate)
    checkAccesses(lowering);
  if (options.check)
    instrumentDevice(lowering);
  SharedUses sharedUses = placeSharedVariables(lowering);
  if (Error error = lowering.takeRefusals())
    return error;
  lowerAddressSpaces(lowering);
  verify("lowering address spaces");

  if (!options.keepDebugInfo && !options.engineRemarks)
    StripDebugInfo(module);
  describeBuiltinVariables(module);
  records.addEntries(sharedUses);
  separateFromHostSymbols(lowering);
  retarget(lowering, *machine);
  verify("retargeting");
  if (options.vectorize && !options.check)
    records.addVectorForms(*machine);
  if (!options.keepDebugInfo)
    StripDebugInfo(module);
  dropBusLocks(module);
  for_each(module, limitUnrolling);
  verify("vectorising");

  if (options.optimize)
    PassRunner(*machine, settings).run(module, lastPasses(module, options));
  records.emit();
  if (options.check)
    addCheckerStart(lowering);
  verify("adding the records");
  return Error::success();
}

std::string emitCpuObject(Module &module, const CpuOptions &options) {
  return emitObject(module, *createHostMachine(options));
}

constexpr StringLiteral registerModuleName = "__warpcc_register_module";

/// Clang registers nothing for a source with no kernel or variable, but its architecture still
/// decides what the device says about itself.
static void registerEmptyModule(Module &host) {
  IRBuilder<> builder(host.getContext());
  auto *record = cast<GlobalVariable>(host.getOrInsertGlobal(cpuModuleSymbol, builder.getInt8Ty()));
  record->setVisibility(GlobalValue::HiddenVisibility);
  Constant *wrapper = addConstant(host, ConstantStruct::getAnon({builder.getInt64(0), record}));
  Function *constructor = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                           GlobalValue::InternalLinkage, "register_module", host);
  builder.SetInsertPoint(BasicBlock::Create(host.getContext(), "", constructor));
  builder.CreateCall(
      host.getOrInsertFunction(registerModuleName, builder.getPtrTy(), builder.getPtrTy()),
      wrapper);
  builder.CreateRetVoid();
  appendToGlobalCtors(host, constructor, 65535);
}

void registerCpuModule(Module &host) {
  Function *registration = host.getFunction("__cudaRegisterFatBinary");
  if (!registration)
    return registerEmptyModule(host);
  registration->setName(registerModuleName);
  for (GlobalVariable &fatbin : host.globals())
    if (fatbin.getSection() == ".nv_fatbin" || fatbin.getSection() == "__nv_relfatbin") {
      fatbin.setInitializer(nullptr);
      fatbin.setSection("");
      fatbin.setLinkage(GlobalValue::ExternalLinkage);
      fatbin.setVisibility(GlobalValue::HiddenVisibility);
      fatbin.setName(cpuModuleSymbol);
    }
}

} // namespace warpcc
