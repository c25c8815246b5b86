#pragma once

#include "frontend/cache/Catalog.h"

namespace warpcc::cache {

/// Below this, loading a module takes as long as parsing.
constexpr unsigned minTokenCount = 1500;

/// Parses what `request` names, and returns its encoded entry. That holds a refusal where the text
/// has to be read instead. Entries to build on are obtained from `catalog`.
std::string buildEntry(const Request &request, llvm::StringRef key, Catalog &catalog);

} // namespace warpcc::cache
