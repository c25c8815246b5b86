#pragma once

#include "tools/report/Model.h"

#include <llvm/Support/Error.h>

#include <set>

namespace warpcc {

/// The measures in `list`, which commas separate. An empty list means those that cost time for sure.
llvm::Expected<std::set<std::string>> parseMeasures(llvm::StringRef list);

struct Comparison {
  /// Kernels that only the baseline has.
  std::vector<std::string> removed;
  /// The changes for the worse in the watched measures, each with its kernel's name.
  std::vector<std::string> regressions;
};

/// Fills in each kernel's `changes`.
Comparison compare(std::vector<KernelReport> &kernels, llvm::ArrayRef<KernelReport> baseline,
                   const std::set<std::string> &watched);

} // namespace warpcc
