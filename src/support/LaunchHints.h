#pragma once

#include <llvm/ADT/StringRef.h>

namespace warpcc {

/// On a kernel's parameter: the integer that the source's own launches pass, in decimal.
constexpr llvm::StringLiteral launchedWithAttribute = "warpcc-launched-with";

/// On a kernel: the number of threads in each block that the source's own launches have, in decimal.
constexpr llvm::StringLiteral blockThreadsAttribute = "warpcc-block-threads";

} // namespace warpcc
