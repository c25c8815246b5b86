#pragma once

#include "driver/Options.h"

#include <llvm/Support/Error.h>

namespace warpcc {

namespace cache {
class HeaderCache;
}

/// Null if it is not wanted, or cannot be opened: `warpcc cache stats` then says why.
std::unique_ptr<cache::HeaderCache> openHeaderCache(const Options &options);

class Workspace;

/// Plans the build that `options` ask for, then prints or runs it.
llvm::Error build(const Options &options);
llvm::Error build(const Options &options, Workspace &workspace);

/// The text of `--version`.
std::string versionText(const Options &options);

} // namespace warpcc
