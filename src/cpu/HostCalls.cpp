// The linker refuses these functions too (runtime/cpu/link/Refusals.s), but later, in its own
// words, and with a source line only under -g.
#include "cpu/HostCalls.h"

#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace warpcc {

static StringRef familyOf(StringRef name, const StringSet<> &missing) {
  static const Regex library("^(cublas|cudnn|cufft|curand|cusolver|cusparse|cutensor|nccl|npp[is]?|"
                             "nvjpeg|nvJitLink|nvrtc)[A-Z]");
  if (missing.contains(name))
    return name.starts_with("cuda") ? "this part of the runtime API" : "the driver API";
  return library.match(name) ? "NVIDIA's binary libraries" : "";
}

Error checkHostCalls(const Module &host, StringRef missingFunctions) {
  const StringSet<> missing(from_range, split(missingFunctions, '\n'));
  DenseMap<const Value *, StringRef> refused;
  for (const Function &function : host)
    if (function.isDeclaration())
      if (StringRef family = familyOf(function.getName(), missing); !family.empty())
        refused[&function] = family;

  Error errors = Error::success();
  for (const Function &function : host) {
    for (const Instruction &instruction : instructions(function)) {
      for (const Value *operand : instruction.operand_values()) {
        const auto found = refused.find(operand);
        if (found == refused.end())
          continue;
        const DILocation *place = instruction.getDebugLoc();
        errors = joinErrors(
            std::move(errors),
            userError("{0}: '{1}' needs a GPU: the CPU target does not support {2}",
                      place ? formatv("{0}:{1}", place->getFilename(), place->getLine()).str()
                            : host.getSourceFileName(),
                      operand->getName().split("_v").first, found->second));
        refused.erase(found);
      }
    }
  }
  return errors;
}

} // namespace warpcc
