// Clang reads a source once for each side, so most of what it says, it says twice.
#pragma once

#include <llvm/ADT/StringSet.h>

#include <string>
#include <vector>

namespace warpcc {

/// An error or a warning with its notes, ready to print.
struct Diagnostic {
  /// Equal for the same complaint from two sides: the place and the kind.
  std::string identity;
  std::string text;
};

/// Prints the diagnostics of one source on stderr, each of them once.
class PrintedDiagnostics {
public:
  void printNew(const std::vector<Diagnostic> &ofOneSide);

private:
  llvm::StringSet<> identities;
};

} // namespace warpcc
