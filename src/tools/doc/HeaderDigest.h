#pragma once

#include "driver/Toolkit.h"

namespace warpcc {

/// What the toolkit's headers declare and say, in the reference's format. It is made once for each
/// toolkit, and kept in the user's cache.
llvm::Expected<std::string> loadHeaderDigest(const Toolkit &toolkit);

} // namespace warpcc
