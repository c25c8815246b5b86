#pragma once

#include "driver/Options.h"

#include <llvm/Support/raw_ostream.h>

namespace warpcc {

/// `--help`, the flag reference, the man page and the shells' completions, all from the tables of
/// options and of tools.
void printManual(llvm::raw_ostream &out, HelpFormat format);

} // namespace warpcc
