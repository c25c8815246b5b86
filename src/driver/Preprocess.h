#pragma once

#include "driver/Runner.h"

namespace warpcc {

/// The first line of a bundle.
constexpr llvm::StringLiteral bundleMarker = "// A CUDA source with its headers, for warpcc.\n";

/// Reads a CUDA source on every side, and writes its text, its bundle or its dependencies.
llvm::Error preprocessCuda(const PreprocessJob &job, const RunContext &context);

} // namespace warpcc
