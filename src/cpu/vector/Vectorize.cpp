// The vector engine's compiler: from a function that runs one thread to one that runs blocks, with
// their threads as the lanes of vectors. The first function stays, for the launches that need it.
#include "cpu/vector/Vectorize.h"

#include "cpu/HostMachine.h"
#include "cpu/vector/Divergence.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>

using namespace llvm;

namespace warpcc::cpu {

using namespace vector;

/// In instructions. A second form is for the less common shapes of block, and must not cost much.
constexpr unsigned maxInstructionsWithTwoForms = 2500;

/// In instructions of vector code, of which the later steps get through some 30,000 in a second. A
/// source that dispatches on templates can have hundreds of long kernels, and launch one.
constexpr unsigned moduleBudget = 250000, avx512Budget = 10000;

/// Replaces the thread's function by the SIMD group's.
static std::optional<Obstacle> makeSimdGroup(Lowering &lowering, SimdGroup &simdGroup,
                                             Function &entry, PassRunner &passes) {
  if (std::optional<Obstacle> obstacle = prepareThread(lowering, simdGroup, entry, passes))
    return obstacle;
  std::optional<Divergence> divergence(simdGroup);
  while (splitInductions(*divergence))
    divergence.emplace(simdGroup);
  if (std::optional<Obstacle> obstacle = findVectorizationBlocker(simdGroup, *divergence))
    return obstacle;
  simdGroup.waits = mayWait(*divergence);
  passes.erase(*std::exchange(simdGroup.function, widen(simdGroup, *divergence)));
  passes.run(*simdGroup.function, "mem2reg,early-cse,instsimplify,adce,simplifycfg");
  suspendAtStops(simdGroup, passes);
  return std::nullopt;
}

static VectorCode finish(Lowering &lowering, TargetMachine &machine, const SimdGroup &simdGroup,
                         bool addsAvx512, StringRef kernel, PassRunner &passes) {
  VectorCode code{.form = {.localBytes = uint32_t(simdGroup.localBytes),
                           .frameBytes = uint32_t(simdGroup.frameBytes),
                           .width = simdGroup.width,
                           .layout = simdGroup.layout,
                           .isStreaming = simdGroup.isStreaming,
                           .needsAvx512 = addsAvx512}};
  if (simdGroup.waits) {
    code.runSimdGroup = simdGroup.function;
  } else {
    code.runBlocks = addBlockLoop(lowering, simdGroup);
    passes.erase(*simdGroup.function);
  }
  Function &function = code.function();
  function.setName(kernel + ".simd");
  function.setUWTableKind(UWTableKind::Default);
  // Otherwise a function with no variables in memory spills vectors across cache lines.
  function.addFnAttr(Attribute::getWithStackAlignment(function.getContext(), simdGroupAlignment));
  // Without this, the back end takes a gather apart into a branch for each lane.
  SubtargetFeatures features(machine.getTargetFeatureString());
  features.AddFeature("fast-gather");
  if (addsAvx512)
    for (StringRef feature : avx512Features)
      features.AddFeature(feature);
  function.addFnAttr("target-features", features.getString());
  passes.run(function, "sroa,early-cse,instcombine,simplifycfg");
  return code;
}

/// Puts the forms for one kind of processor in front of the kernel's others. Returns their length.
static unsigned addForms(Lowering &lowering, TargetMachine &machine, VectorKernel &kernel,
                         bool addsAvx512) {
  PassRunner passes(machine, {.spaceAlias = false, .verifyEach = lowering.options.verifyEach});
  unsigned length = 0;
  for (auto [index, layout] :
       enumerate(std::array{SimdGroupLayout::Rows, SimdGroupLayout::Ranks})) {
    SimdGroup simdGroup{.hasMaskRegisters =
                            addsAvx512 || machine.getMCSubtargetInfo()->checkFeatures("+avx512bw"),
                        .layout = layout};
    if (std::optional<Obstacle> obstacle =
            makeSimdGroup(lowering, simdGroup, *kernel.entry, passes)) {
      std::string place = obstacle->place ? lowering.formatLocation(*obstacle->place) : "";
      kernel.obstacle = obstacle->reason + (place.empty() ? "" : " (" + place + ")");
      passes.erase(*simdGroup.function);
      break;
    }
    VectorCode code = finish(lowering, machine, simdGroup, addsAvx512, kernel.name, passes);
    kernel.codes.insert(kernel.codes.begin() + index, code);
    length += code.function().getInstructionCount();
    if (simdGroup.layout != SimdGroupLayout::WholeWarps || !simdGroup.usesRows ||
        length > maxInstructionsWithTwoForms)
      break;
  }
  return length;
}

static std::string describe(const VectorKernel &kernel) {
  if (kernel.codes.empty())
    return "runs on the reference engine: it " + kernel.obstacle;
  const VectorForm &last = kernel.codes.back().form;
  return "runs on the vector engine, " + std::to_string(last.width) + " threads at a time" +
         (last.layout == SimdGroupLayout::WholeWarps ? ", when blockDim.x is a multiple of 32"
                                                     : "") +
         (kernel.codes.back().runSimdGroup ? ", until lanes of one warp wait for each other" : "") +
         (kernel.codes.front().form.needsAvx512 ? "; it also has code for AVX-512" : "");
}

void vectorize(Lowering &lowering, TargetMachine &machine, MutableArrayRef<VectorKernel> kernels) {
  auto fits = [&](unsigned length, unsigned budget) {
    return lowering.options.vectorizeAll || length <= budget;
  };
  auto shortestFirst =
      map_to_vector(kernels, [](VectorKernel &each) { return std::pair(&each, 0U); });
  sort(shortestFirst, [](auto a, auto b) {
    return std::tie(a.first->instructions, a.first) < std::tie(b.first->instructions, b.first);
  });
  for (unsigned spent = 0; auto &[kernel, length] : shortestFirst)
    if (fits(spent, moduleBudget))
      spent += length = addForms(lowering, machine, *kernel, false);
    else
      kernel->obstacle = "is among the longest of very many; --cpu-vectorize-all lifts the limit";
  if (offersAvx512(lowering.options))
    for (unsigned spent = 0; auto [kernel, length] : shortestFirst)
      if (length != 0 && fits(spent + length, avx512Budget))
        spent += addForms(lowering, machine, *kernel, true);

  if (lowering.options.engineRemarks)
    for (const VectorKernel &kernel : kernels)
      lowering.module.getContext().diagnose(DiagnosticInfoGeneric(
          "kernel '" + demangle(kernel.name) + "' " + describe(kernel), DS_Remark));
}

} // namespace warpcc::cpu
