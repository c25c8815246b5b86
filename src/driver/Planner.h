#pragma once

#include "driver/Plan.h"
#include "driver/Toolkit.h"

namespace warpcc {

/// Decides every step of a build. Intermediate files go in the workspace unless they are kept.
llvm::Expected<Plan> planBuild(const Options &options, const Toolkit &toolkit,
                               Workspace &workspace);

/// For each CUDA source of the build, a job that writes its bundle into `directory`. The job's
/// `equivalent` is the command that compiles the bundle.
llvm::Expected<std::vector<PreprocessJob>> planReproducers(const Options &options,
                                                           const Toolkit &toolkit,
                                                           Workspace &workspace,
                                                           llvm::StringRef directory);

} // namespace warpcc
