// What became of each header that the cache was asked for. `warpcc cache stats` adds them up.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace warpcc::cache {

namespace outcome {
constexpr llvm::StringLiteral hit = "hit";
constexpr llvm::StringLiteral absent = "not cached yet";
constexpr llvm::StringLiteral changed = "a file has changed";
constexpr llvm::StringLiteral macro = "an earlier macro may change the header";
constexpr llvm::StringLiteral declaration = "an earlier declaration may change the header";
constexpr llvm::StringLiteral pragma = "an earlier pragma may change the header";
constexpr llvm::StringLiteral shadowed = "an include path replaces a part of the header";
constexpr llvm::StringLiteral noPrelude = "CUDA's implicit headers were read as text";
constexpr llvm::StringLiteral errors = "the source has errors";
constexpr llvm::StringLiteral diagnostics = "a warning points into a header";
constexpr llvm::StringLiteral wouldNotice = "the source could tell a module from its text";

// The refusals that an entry may hold.
constexpr llvm::StringLiteral small = "small";
constexpr llvm::StringLiteral hasDiagnostics = "the header gives warnings or errors by itself";
constexpr llvm::StringLiteral openPragma = "the header leaves a pragma's push open";
constexpr llvm::StringLiteral debugInfo = "debug information depends on the order of headers";
constexpr llvm::StringLiteral unrepeatable = "the header uses the time or the source's name";
} // namespace outcome

/// Lines of `OUTCOME<tab>SUBJECT`.
struct OutcomeLog {
  void add(llvm::StringRef outcome, llvm::StringRef subject, llvm::StringRef cause = "") {
    // A header that is quicker to parse than to load is no miss.
    if (outcome == outcome::small)
      return;
    std::string line = (outcome + "\t" + subject + (cause.empty() ? "" : ": ") + cause).str();
    lines += line.substr(0, line.find('\n')) + "\n";
  }
  std::string lines;
};

} // namespace warpcc::cache
