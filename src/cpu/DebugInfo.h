// What lets a plain debugger show device code's variables. Each function does nothing for a module
// that was built without -G.
#pragma once

#include <llvm/IR/Module.h>

namespace warpcc::cpu {

/// Describes `threadIdx` and its kin as variables, which the runtime's DeviceContext holds.
void describeBuiltinVariables(llvm::Module &module);

/// Describes `variable` as lying `offset` bytes past the pointer that the DeviceContext holds at `base`.
void describeSharedVariable(llvm::GlobalVariable &variable, size_t base, uint32_t offset);

/// Leaves out the GPU's address space, which a host's debugger cannot read.
void copyDebugInfo(const llvm::GlobalVariable &from, llvm::GlobalVariable &to);

} // namespace warpcc::cpu
