#pragma once

#include <llvm/IR/Module.h>

namespace warpcc {

/// Gives each kernel's host stub the kernel's own symbol, as nvcc does, where Clang would call it
/// `__device_stub__NAME`. Objects from nvcc and g++ can then launch our kernels, and we theirs.
void nameStubsAsKernels(llvm::Module &host);

} // namespace warpcc
