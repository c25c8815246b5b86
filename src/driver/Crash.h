// A crash inside Clang, LLVM or one of NVIDIA's tools ends in a message and a reproducer.
#pragma once

#include "driver/Options.h"
#include "support/Workspace.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace warpcc {

/// The first argument of the process that reports a crash.
constexpr llvm::StringLiteral crashReportArgument = "--report-crash";

/// From now on, a crash of this process replaces it with one that calls `reportCrash`. Nothing
/// else is safe with a damaged heap and other threads still running.
void reportFutureCrash(const Options &options, llvm::StringRef temporaryDirectory);

/// Takes the arguments after `crashReportArgument`. Always fails.
llvm::Error reportCrash(llvm::ArrayRef<std::string> args);

/// Bundles each CUDA source of the build in a new temporary directory, and says how to compile it.
llvm::Error leaveReproducer(const Options &options, Workspace &workspace);

} // namespace warpcc
