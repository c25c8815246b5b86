#pragma once

#include <string>

namespace llvm {
class Module;
}

namespace warpcc {

/// How the host's symbols for device code behave in a link.
struct HostLinkage {
  /// Tells relocatable code from every other object's. Empty for a whole program.
  std::string moduleId;
  /// False where the host's linker joins relocatable code, as on the CPU, and no stub from a device
  /// link will register it.
  bool awaitsDeviceLink = true;
  /// Each object launches its own copy of a kernel template, built with that object's flags.
  bool privateTemplateKernels = false;
  /// A shared library's kernels and variables are not replaced by others of the same name, which
  /// another copy of cudart would have registered.
  bool localSymbols = false;
};

/// Adjusts the code with which Clang registers a host module's device code with cudart.
void applyHostLinkage(llvm::Module &host, const HostLinkage &linkage);

} // namespace warpcc
