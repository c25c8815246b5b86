#pragma once

#include "frontend/cache/Configuration.h"
#include "frontend/cache/Record.h"
#include "frontend/cache/Store.h"

namespace warpcc::cache {

/// All that it takes to build an entry, and so also its name.
struct Request {
  Configuration configuration;
  /// A library header, as `#include` names it, to be built as a module. Or else:
  std::string header;
  /// The opening lines of the configuration's source, to be built as a precompiled header.
  std::string preamble;

  void fields(auto &visit) { visit(configuration, header, preamble); }
  std::string keyIn(const Store &store) const { return store.keyOf(encode(*this)); }
};

} // namespace warpcc::cache
