#include "gpu/PtxEmitter.h"

#include "gpu/Machine.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace warpcc {
namespace {

/// The back end has its own copies of passes that the pipeline has run or has been told not to.
/// Skipping them saves time, and keeps the PTX true to the IR that `--emulate` executes.
class PipelineGate : public OptPassGate {
public:
  explicit PipelineGate(const GpuOptions &options) : options(options) {}

  bool isEnabled() const override { return true; }

  bool shouldRunPass(StringRef pass, StringRef) const override {
    // The back end itself makes the casts that put local variables in their space.
    if (pass == "infer-address-spaces")
      return options.enabled(Optimization::MemorySpaces);
    return !is_contained({"separate-const-offset-from-gep", "Speculatively execute instructions",
                          "gvn", "slsr", "nary-reassociate", "early-cse", "load-store-vectorizer",
                          "machine-sink", "consthoist"},
                         pass);
  }

private:
  const GpuOptions &options;
};

/// The divide bypass is a part of CodeGenPrepare with no switch, but this table drives it.
void dropDivideBypass(TargetMachine &machine, Module &module) {
  if (!module.empty())
    const_cast<DenseMap<unsigned, unsigned> &>(
        machine.getSubtargetImpl(*module.begin())->getTargetLowering()->getBypassSlowDivWidths())
        .clear();
}

/// Inline PTX may use all that the toolkit has, which can be more than LLVM knows of.
std::string withVersion(StringRef ptx, unsigned version) {
  auto [before, after] = ptx.split("\n.version ");
  return formatv("{0}\n.version {1}.{2}\n{3}", before, version / 10, version % 10,
                 after.split('\n').second);
}

} // namespace

std::string emitPtx(Module &module, const GpuOptions &options) {
  std::unique_ptr machine = createGpuMachine(options);
  dropDivideBypass(*machine, module);
  LLVMContext &context = module.getContext();
  OptPassGate &usualGate = context.getOptPassGate();
  PipelineGate gate(options);
  context.setOptPassGate(gate);

  SmallString<0> ptx;
  {
    raw_svector_ostream out(ptx);
    legacy::PassManager passes;
    passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
    passes.add(createTargetTransformInfoWrapperPass(machine->getTargetIRAnalysis()));
    machine->addPassesToEmitFile(passes, out, nullptr, CodeGenFileType::AssemblyFile,
                                 /*DisableVerify=*/!options.verifyEach);
    passes.run(module);
  }
  context.setOptPassGate(usualGate);
  return options.ptxVersion > newestPtxOfLlvm ? withVersion(ptx, options.ptxVersion)
                                              : std::string(ptx);
}

} // namespace warpcc
