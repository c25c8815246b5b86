// Users write -Xcompiler flags for GCC, but Clang compiles the host side of a CUDA source.
#pragma once

#include "driver/Options.h"
#include "support/Workspace.h"

#include <llvm/Support/VersionTuple.h>

namespace warpcc {

/// Clang's flags for a CUDA source that stand for the host compiler and for the flags meant for it.
struct HostFlags {
  /// Both sides must agree on whatever changes how the source reads.
  Arguments bothSides;
  Arguments hostOnly;
  /// Those that bring in headers, which a bundle already holds.
  Arguments includes;
  /// GCC's own headers, such as omp.h, and those that a wrapper such as mpicxx adds.
  Arguments compilerIncludes;
  /// GCC's installation, as in /usr/lib/gcc/x86_64-linux-gnu/12.
  std::string gccDirectory;
  bool openMp = false;
  /// Empty if the host compiler is not GCC.
  llvm::VersionTuple gccVersion;
  /// GCC's `-fabi-version`.
  unsigned gccAbiVersion = 0;
  /// Symbols hold constraints and the types of template parameters, as from GCC 14 and Clang 18.
  bool manglesConstraints = false;
};

/// Translates `options.hostCompilerFlags`, and asks the host compiler where its headers are.
llvm::Expected<HostFlags> translateHostFlags(const Options &options, Workspace &workspace);

} // namespace warpcc
