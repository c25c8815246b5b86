#pragma once

#include "driver/Options.h"
#include "support/Workspace.h"
#include "tools/report/Model.h"

namespace warpcc {

/// Compiles the CUDA sources as `options` would, as far as machine code, and describes each kernel.
/// Every launch is taken to have the shape `launch`, if that is given.
llvm::Expected<std::vector<KernelReport>>
collectReports(Options options, const std::optional<LaunchShape> &launch, Workspace &workspace);

} // namespace warpcc
