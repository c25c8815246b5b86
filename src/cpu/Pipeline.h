#pragma once

#include "cpu/CpuOptions.h"

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
}

namespace warpcc {

/// Turns a device module whose builtins are resolved into a module for the host, which defines
/// `cpuModuleSymbol`. The error lists all that the CPU target refuses, each with its source line.
llvm::Error runCpuPipeline(llvm::Module &module, const CpuOptions &options);

/// The object file of such a module.
std::string emitCpuObject(llvm::Module &module, const CpuOptions &options);

/// Makes the host side of a source register `cpuModuleSymbol` instead of a fatbin.
void registerCpuModule(llvm::Module &host);

} // namespace warpcc
