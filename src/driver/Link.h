#pragma once

#include "driver/CompilerFlags.h"
#include "support/Command.h"

namespace warpcc {

/// The program or library that the build makes in the end, or the output of `-dlink`.
std::string linkOutput(const Options &options);

/// Everything from the objects on: the device link where one is needed, then the host's link or the
/// archiver. Intermediate files start with `scratch`.
std::vector<Command> planLinks(const BuildContext &build, Arguments inputs,
                               const std::string &scratch);

/// The `-L` options for the toolkit's libraries.
Arguments toolkitLibraryFlags(const Toolkit &toolkit);

} // namespace warpcc
