// The steps that take one source to its output.
#pragma once

#include "driver/CompilerFlags.h"
#include "driver/Plan.h"

namespace warpcc {

struct SourceFiles {
  Input source;
  /// Intermediate files start with this.
  std::string scratch;
  std::string output;
  std::optional<DependencyFile> dependencies;
};

/// The option that asks for `finalPhase`, and the extension of its default output; none means stdout.
struct GoalInfo {
  const char *flag, *extension;
};
GoalInfo goalInfo(FinalPhase finalPhase);

/// A C or C++ source.
Command planHostCompile(const BuildContext &build, const SourceFiles &files);

CudaJob planCuda(const BuildContext &build, const SourceFiles &files);

/// A CUDA source under `-E`, `-M` or `--bundle`.
PreprocessJob planPreprocess(const BuildContext &build, const SourceFiles &files,
                             FinalPhase finalPhase);

/// The command that takes the bundle of `files.source` to `files.output` on any machine.
Command planBundleCompile(const BuildContext &build, const SourceFiles &files,
                          const std::string &bundle);

/// PTX or a cubin.
llvm::Expected<std::vector<Command>> planDeviceInput(const BuildContext &build,
                                                     const SourceFiles &files);

} // namespace warpcc
