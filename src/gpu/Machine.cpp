#include "gpu/Machine.h"

#include <llvm/MC/TargetRegistry.h>

using namespace llvm;

namespace warpcc {

/// `-nvptx-short-ptr` shortens local pointers too, and LLVM then fails on any device function that
/// takes a struct by value and is not inlined. The back end follows the layout, which has no setter.
static void widenLocalPointers(TargetMachine &machine) {
  struct Access : TargetMachine {
    static auto layout() { return &Access::DL; }
  };
  auto &layout = const_cast<DataLayout &>(machine.*Access::layout());
  auto [before, after] = StringRef(layout.getStringRepresentation()).split("-p5:32:32");
  layout = DataLayout((before + after).str());
}

std::unique_ptr<TargetMachine> createGpuMachine(const GpuOptions &options) {
  Triple triple("nvptx64-nvidia-cuda");
  std::string problem;
  TargetOptions settings;
  settings.AllowFPOpFusion = FPOpFusion::Strict; // The `contract` pass has decided that.
  settings.MCOptions.AsmVerbose = true;
  settings.MCOptions.MCUseDwarfDirectory = MCTargetOptions::DisableDwarfDirectory;
  std::unique_ptr<TargetMachine> machine(
      TargetRegistry::lookupTarget(triple, problem)
          ->createTargetMachine(
              triple, options.architecture.sm(),
              "+ptx" + std::to_string(std::min(options.ptxVersion, newestPtxOfLlvm)), settings,
              std::nullopt, std::nullopt,
              options.optimize ? CodeGenOptLevel::Aggressive : CodeGenOptLevel::None));
  widenLocalPointers(*machine);
  return machine;
}

} // namespace warpcc
