#pragma once

#include "tools/doc/Reference.h"

namespace warpcc {

struct Answer {
  /// The entries that the query names, to be shown in full. A number can name several.
  std::vector<const Entry *> named;
  /// It names them only once a typo is mended.
  bool isGuess = false;
  /// Other entries that it may be about, best first.
  std::vector<const Entry *> related;
};

/// `query` is a name, an error's number or message, or any words.
Answer lookUp(const Reference &reference, llvm::StringRef query);

} // namespace warpcc
