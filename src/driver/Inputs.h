#pragma once

#include "driver/Options.h"

#include <llvm/Support/Error.h>

namespace warpcc {

/// Tells each input's language, and checks that it exists and that the goal has a use for it.
llvm::Expected<std::vector<Input>> classifyInputs(const Options &options);

/// Puts a relative `file` under `--output-directory`.
std::string inOutputDirectory(const Options &options, llvm::StringRef file);

/// The file that `-o` names, or else `byDefault` in the output directory.
std::string outputPath(const Options &options, llvm::StringRef byDefault);

/// Fails if writing `output` would destroy one of `inputs`, or cannot work.
llvm::Error checkOutput(const std::string &output, llvm::ArrayRef<Input> inputs);

} // namespace warpcc
