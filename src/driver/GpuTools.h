// Command lines for the toolkit's ptxas and fatbinary.
#pragma once

#include "driver/CompilerFlags.h"
#include "support/Command.h"

namespace warpcc {

/// What goes into a fatbin, as fatbinary's arguments.
struct FatbinImages {
  void addCubin(const Architecture &architecture, llvm::StringRef file);
  void addPtx(const Architecture &architecture, llvm::StringRef file);
  Arguments arguments;
};

/// A file of its own, or C source for one of the toolkit's stubs to include.
enum class FatbinForm { Binary, Source };

/// Assembles `ptx` for each real architecture of `target`, and adds what the target keeps to
/// `images`. The cubins' names start with `scratch`, unless the build's goal is the cubin `output`.
std::vector<Command> planAssembly(const BuildContext &build, const DeviceTarget &target,
                                  const std::string &ptx, const std::string &scratch,
                                  const std::string &output, FatbinImages &images);

Command planFatbinary(const BuildContext &build, const FatbinImages &images, FatbinForm form,
                      const std::string &output);

} // namespace warpcc
