// The cache's part in compiling one side of one source.
//
// The source starts from its own precompiled preamble if there is one. Otherwise its library headers
// are imported as modules. Some reasons against an import come to light only in the parse, so that
// is on trial: if it is not accepted it is thrown away, and the next one uses less of the cache.
#pragma once

#include "frontend/Parse.h"
#include "frontend/cache/FunctionUses.h"
#include "frontend/cache/HeaderCache.h"
#include "frontend/cache/Importer.h"

namespace warpcc::cache {

class CachedHeaders {
public:
  CachedHeaders(HeaderCache &cache, const clang::CompilerInvocation &invocation);

  /// Sets `parse` up to use the cache. Returns false once only the text is left to try.
  bool prepare(Parse &parse);

  /// Call as the parse ends, while its AST lives.
  void examine(clang::CompilerInstance &compiler, bool warnedInCachedFile);

  /// Whether the text would have given the same result. It would not if `examine` was never reached.
  bool accept();

  /// Call once the source has compiled, with the cache or without. A heavy preamble is then kept.
  void noteSuccess();

  /// Call last, to keep the outcomes for `warpcc cache stats`.
  void writeLog() const;

  /// The entries that the parse has read in the place of text.
  llvm::ArrayRef<const Entry *> entries() const { return used; }

  /// Builds the module of a library header, for compiles such as this one.
  void warm(llvm::StringRef header);

private:
  const Entry *findModule(llvm::StringRef header);
  const Entry *offerModule(clang::ASTContext &context, llvm::StringRef header);
  /// Returns whether any of the headers has to be read as text.
  bool ruleOutByDeclarations(clang::ASTContext &context, llvm::ArrayRef<const Entry *> imports);
  void chooseConfiguration();
  void requestMissedModules();
  void logMiss(const Catalog::Lookup &lookup, llvm::StringRef subject);
  bool hasPreamble() const {
    return !preambleIsRuledOut && preamble.entry && preamble.entry->refusal.empty();
  }

  HeaderCache &cache;
  const clang::CompilerInvocation &invocation;
  Catalog catalog;
  std::string source;
  SplitCommandLine commandLine;
  Request preambleRequest;
  Catalog::Lookup preamble;
  OutcomeLog log;
  llvm::StringMap<const Entry *> modules;
  llvm::StringSet<> textualHeaders, built;
  unsigned preambleTokens = 0;
  std::chrono::steady_clock::duration timeBuilding{};
  bool preambleIsRuledOut = false;
  bool onlyTextIsLeft = false;

  // Of the parse on trial.
  Importer *importer = nullptr;
  FunctionUses functionUses{FunctionUses::Scope::BlindToSource};
  std::vector<const Entry *> used;
  enum class ValidationResult {
    Unexamined,
    Accepted,
    Rejected
  } verdict = ValidationResult::Unexamined;
};

} // namespace warpcc::cache
