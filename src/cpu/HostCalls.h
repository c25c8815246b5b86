#pragma once

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
}

namespace warpcc {

/// Refuses, at its first use in host code, each CUDA function that the CPU target lacks: one of the
/// lines of `missingFunctions`, or any function of NVIDIA's binary libraries.
llvm::Error checkHostCalls(const llvm::Module &host, llvm::StringRef missingFunctions);

} // namespace warpcc
