// Puts the cost model's decisions into words, for `warpcc report` and the editor.
#include "gpu/variants/Remarks.h"

#include "passes/AliasScopes.h"
#include "passes/Effects.h"
#include "passes/Kernels.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {
namespace {

std::string describeStep(StringRef step) {
  if (step.consume_front("tile"))
    return ("gives each thread a " + step + " tile of results, which share loads").str();
  if (step.consume_front("coarse"))
    return ("gives each thread " + step + " items, and loads them together").str();
  return StringSwitch<std::string>(step)
      .Case("separate",
            "keeps in registers what a loop updates in memory, and loads ahead of stores")
      .Case("split", "gives each iteration of the loop a thread of its own")
      .Case("deep", "unrolls loops deeply, with their loads first")
      .Case("ahead", "has each block prefetch what a later one will load")
      .Case("fixed", "unrolls loops by the constants that this source passes")
      .Case("thinned", "spreads small blocks over the GPU")
      .Case("rows", "reads each thread's row 16 bytes at a time")
      .Case("gathered", "gathers atomics in shared memory")
      .Case("remapped", "lays the threads out again")
      .Case("spread", "spreads small blocks over the GPU, with deeply unrolled loops")
      .Case("vector", "loads 16 bytes at a time")
      .Default("");
}

/// A variant is named after its steps, and each guard condition names a reason to reject it.
std::string describe(const BuiltVariant &variant) {
  std::vector<std::string> steps;
  for (StringRef step : split(variant.name, '_'))
    if (std::string text = describeStep(step); !text.empty())
      steps.push_back(text);
  SetVector<StringRef> failures;
  for (const GuardCondition &guardCondition : variant.guardConditions)
    failures.insert(guardCondition.failure);
  return (steps.empty() ? "" : "It " + join(steps, ", and ") + ". ") +
         (failures.empty() ? "" : "Not used if: " + join(failures, "; ") + ".");
}

/// The guard sees the arguments, and the fields of those that are structs, but nothing in memory.
bool writesThroughLoadedPointer(Instruction &instruction) {
  Use *address = instruction.mayWriteToMemory() ? addressOperand(instruction) : nullptr;
  return address && any_of(getBaseObjects(*address), [](const Value *root) {
           const auto *load = dyn_cast<LoadInst>(root);
           return load && load->getPointerAddressSpace() == GlobalSpace;
         });
}

/// What to do about an instruction that stands in the way of variants, or null if it does not.
const char *remedyFor(Instruction &instruction) {
  Effects effects = computeEffects(instruction);
  if (isDiagnosticCall(instruction))
    return "Compile this `printf` or `assert` out of a release build, as with `-DNDEBUG`.";
  if (includesAny(effects, Effects::Barrier | Effects::WarpCollective))
    return "Variants regroup threads, which would break this. If the kernel is tuned by hand, "
           "leave "
           "it; otherwise try a plain one with a thread for each result.";
  if (includesAny(effects, Effects::Placement))
    return "Do without clocks, and the numbers of lanes and multiprocessors.";
  if (includesAny(effects, Effects::InterThreadCommunication))
    return "If no other thread waits on this, drop the `volatile` or the fence, or ignore the "
           "atomic's result.";
  if (includesAny(effects, Effects::Opaque))
    return "Let this call be inlined, or replace the inline assembly with an intrinsic.";
  return nullptr;
}

/// The kernel's own line, and not one inside the toolkit's headers.
DiagnosticLocation lineOf(const Instruction &instruction) {
  const DILocation *contextBlock = instruction.getDebugLoc();
  while (contextBlock && contextBlock->getInlinedAt())
    contextBlock = contextBlock->getInlinedAt();
  return DebugLoc(contextBlock);
}

} // namespace

void explainVariants(Function &kernel, ArrayRef<BuiltVariant> variants, const char *obstacle) {
  LLVMContext &context = kernel.getContext();
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(context, variantsPass))
    return;
  for (const BuiltVariant &variant : variants)
    context.diagnose(OptimizationRemark(variantsPass, "Built", &kernel)
                     << describe(variant) << ore::setExtraArgs()
                     << ore::NV("Variant", variant.name));
  if (!variants.empty())
    return;

  auto refuse = [&](const DiagnosticLocation &contextBlock, StringRef reason, StringRef advice) {
    context.diagnose(
        OptimizationRemarkMissed(variantsPass, "None", contextBlock, &kernel.getEntryBlock())
        << "No variant was built: " << reason << "." << ore::setExtraArgs()
        << ore::NV("Advice", advice));
  };
  for (Instruction &instruction : instructions(kernel)) {
    if (const char *remedy = obstacle ? remedyFor(instruction) : nullptr)
      return refuse(lineOf(instruction), obstacle, remedy);
    if (!obstacle && writesThroughLoadedPointer(instruction))
      return refuse(lineOf(instruction), "it writes through a pointer that no launch can check",
                    "Pass that pointer as an argument, or in a struct by value.");
  }
  refuse(kernel.getSubprogram(), obstacle ? obstacle : "none is likely to be faster", "");
}

} // namespace warpcc
