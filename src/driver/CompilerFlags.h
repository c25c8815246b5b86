// Turns nvcc's options into those of the compilers underneath.
#pragma once

#include "driver/HostFlags.h"
#include "driver/Targets.h"

namespace warpcc {

/// What is known before any job is planned.
struct BuildContext {
  const Options &options;
  const Toolkit &toolkit;
  std::vector<DeviceTarget> targets;
  HostFlags hostFlags;

  /// What each source becomes.
  FinalPhase sourceGoal() const { return links(options) ? FinalPhase::Object : options.finalPhase; }
};

/// An identifier that tells the relocatable code of `source` from all other code in a program.
std::string moduleId(const Options &options, llvm::StringRef source);

/// The directories whose headers are not the user's code. Each is absolute, and ends with a slash.
Arguments getSystemDirectories(const BuildContext &build);

/// Clang's command line for the host side of a CUDA source.
Arguments hostClangArguments(const BuildContext &build, const Input &source);

/// Clang's command line for the device side.
Arguments deviceClangArguments(const BuildContext &build, const Architecture &architecture,
                               const Input &source);

/// The host compiler's command line for a C or C++ source, less the goal and the output.
Arguments hostCompilerArguments(const BuildContext &build, const Input &source);

} // namespace warpcc
