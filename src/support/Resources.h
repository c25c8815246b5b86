#pragma once

#include <llvm/ADT/Twine.h>

#include <string>

namespace warpcc {

/// The running `warpcc`, with symbolic links resolved.
std::string executablePath();

/// A file that ships with warpcc. It is found from the executable, so an installed tree can move.
std::string resourcePath(const llvm::Twine &relative);

} // namespace warpcc
