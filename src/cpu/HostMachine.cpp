#include "cpu/HostMachine.h"

#include "cpu/Numerics.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>
#include <llvm/TargetParser/X86TargetParser.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace warpcc::cpu {

static bool hostHas(ArrayRef<StringRef> features) {
  const StringMap<bool> own = sys::getHostCPUFeatures();
  return all_of(features, [&](StringRef feature) { return own.lookup(feature); });
}

/// A processor without AVX2 would make device code many times slower, and build systems name such
/// processors out of habit, so -march can only add to the default.
static bool replacesDefault(StringRef processor) {
  SmallVector<StringRef> features;
  if (X86::parseArchX86(processor, /*Only64Bit=*/true) != X86::CK_None)
    X86::getFeaturesForCPU(processor, features);
  return processor == "native" || is_contained(features, "avx2");
}

/// A processor and its features.
static std::pair<std::string, std::string> chooseProcessor(StringRef wanted) {
  if (!replacesDefault(wanted))
    return {hostHas({"avx2", "fma", "f16c", "bmi2", "lzcnt", "movbe"}) ? "x86-64-v3" : "x86-64-v2",
            ""};
  if (wanted != "native")
    return {wanted.str(), ""};
  SubtargetFeatures features;
  for (const auto &[name, isPresent] : sys::getHostCPUFeatures())
    features.AddFeature(name, isPresent);
  return {sys::getHostCPUName().str(), features.getString()};
}

bool offersAvx512(const CpuOptions &options) {
  return !replacesDefault(options.processor) && hostHas(avx512Features);
}

std::unique_ptr<TargetMachine> createHostMachine(const CpuOptions &options) {
  Triple triple("x86_64-unknown-linux-gnu");
  auto [processor, features] = chooseProcessor(options.processor);
  TargetOptions settings;
  settings.AllowFPOpFusion = FPOpFusion::Strict;
  settings.TrapUnreachable = settings.NoTrapAfterNoreturn = true;
  settings.UseInitArray = true;
  settings.DebuggerTuning = DebuggerKind::GDB;
  std::string problem;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, problem)
          ->createTargetMachine(triple, processor, features, settings, Reloc::PIC_, std::nullopt,
                                !options.optimize ? CodeGenOptLevel::None
                                : options.emulate ? CodeGenOptLevel::Less
                                                  : CodeGenOptLevel::Default));
}

void forgetGpuProcessor(Module &module) {
  for (Function &function : module)
    for (StringRef attribute : {"target-cpu", "target-features"})
      function.removeFnAttr(attribute);
}

/// The back end rounds to bfloat16 by calling these, and GCC's library has them only from version 13.
static void defineBfloatConversions(Module &module) {
  IRBuilder<> ir(module.getContext());
  for (auto [name, from] :
       {std::pair{"__truncsfbf2", ir.getFloatTy()}, {"__truncdfbf2", ir.getDoubleTy()}}) {
    Function *function = Function::Create(FunctionType::get(ir.getBFloatTy(), {from}, false),
                                          GlobalValue::InternalLinkage, name, module);
    ir.SetInsertPoint(BasicBlock::Create(ir.getContext(), "", function));
    ir.CreateRet(encode({ir, function->getArg(0)}, bfloatFormat).as(ir.getBFloatTy()));
    appendToCompilerUsed(module, function);
  }
}

void retarget(Lowering &lowering, TargetMachine &machine) {
  Module &module = lowering.module;
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  module.setModuleInlineAsm("");
  module.setPICLevel(PICLevel::BigPIC);
  module.setModuleFlag(Module::Max, "Dwarf Version", 5);

  AttributeMask claims;
  for (Attribute::AttrKind kind :
       {Attribute::Memory, Attribute::NoSync, Attribute::NoCallback, Attribute::NoFree,
        Attribute::WillReturn, Attribute::Speculatable, Attribute::Convergent})
    claims.addAttribute(kind);
  for (StringRef name : {"denormal-fp-math", "denormal-fp-math-f32", "frame-pointer"})
    claims.addAttribute(name);
  bool usesBfloat = false;
  for (Function &function : module) {
    if (function.isIntrinsic())
      continue;
    function.removeFnAttrs(claims);
    function.setUWTableKind(UWTableKind::Default);
    if (!lowering.options.optimize)
      function.addFnAttr("frame-pointer", "all");
    for (Instruction &instruction : instructions(function)) {
      usesBfloat |= instruction.getType()->getScalarType()->isBFloatTy();
      if (auto *call = dyn_cast<CallInst>(&instruction))
        call->removeFnAttrs(claims);
    }
  }
  if (usesBfloat)
    defineBfloatConversions(module);
}

std::string emitObject(Module &module, TargetMachine &machine) {
  SmallString<0> object;
  raw_svector_ostream out(object);
  legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, out, nullptr, CodeGenFileType::ObjectFile);
  passes.run(module);
  return std::string(object);
}

} // namespace warpcc::cpu
