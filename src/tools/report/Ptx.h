// Reading what the compiler and ptxas print.
#pragma once

#include "tools/report/Model.h"

namespace warpcc {

struct PtxListing {
  /// The PTX as it would be with no line information.
  std::string plain;
  /// Each kernel's text, by its symbol.
  llvm::StringMap<std::vector<PtxLine>> kernels;
};

PtxListing readPtx(llvm::StringRef ptx);

/// The figures of each kernel in the output of `ptxas -v`, by its symbol.
llvm::StringMap<Resources> readPtxasLog(llvm::StringRef log);

} // namespace warpcc
