#pragma once

namespace llvm {
class Module;
}

namespace warpcc {

/// Makes each `<<<>>>` in device code call the device runtime as nvcc's does. It takes the module
/// as Clang left it.
void lowerDeviceLaunches(llvm::Module &module);

} // namespace warpcc
