// Turns the `#include` of a library header into the import of its module, where that means the same.
//
// There is no module map, so the choice is made afresh at each directive. The preprocessor enters
// the header as ever; the module is then loaded, and the lexer is moved to the header's end.
#pragma once

#include "frontend/cache/Catalog.h"
#include "frontend/cache/MacroHistory.h"
#include "frontend/cache/Outcomes.h"
#include "frontend/cache/PragmaHistory.h"

#include <clang/Frontend/CompilerInstance.h>

namespace warpcc::cache {

/// Headers that many others include. A module imports those that its header would include anyway,
/// and so holds no copy of them. Each may build on those before it.
constexpr llvm::StringRef sharedHeaders[] = {"string",
                                             "istream",
                                             "cuda_fp16.h",
                                             "cuda_bf16.h",
                                             "cuda/std/type_traits",
                                             "cuda/std/tuple",
                                             "cuda/std/atomic",
                                             "cuda/barrier",
                                             "cooperative_groups.h",
                                             "thrust/iterator/counting_iterator.h",
                                             "thrust/copy.h"};

/// The text after `#pragma`, when called from `PPCallbacks::PragmaDirective`.
llvm::StringRef textOfPragma(const clang::Preprocessor &preprocessor,
                             clang::PragmaIntroducerKind introducer);

/// Lets a compile import entries. The cache's checks take the place of Clang's.
void enableImports(clang::CompilerInvocation &invocation);

class Importer : public clang::PPCallbacks {
public:
  /// Gives the entry of a header, or nothing if its text is to be read. The text of one that has
  /// no entry yet may still import the shared headers, which are then said to be nested.
  using Source = std::function<const Entry *(llvm::StringRef header, bool isNested)>;

  /// The preprocessor owns the result.
  static Importer &attach(clang::CompilerInstance &compiler, const SplitCommandLine &commandLine,
                          Catalog &catalog, Source source);

  /// In the order of their directives.
  std::vector<const Entry *> imports;
  /// Those, and all that they build on.
  std::vector<const Entry *> loaded;
  MacroHistory macros;
  OutcomeLog log;
  /// What the source has used that imports give another value, if anything.
  llvm::StringRef giveaway;
  /// How many tokens were parsed from headers, by the offset in the source that includes them.
  /// Those of library headers that `Source` did not have are left out.
  std::map<unsigned, unsigned> tokensOfHeaders;
  /// And how many from each of those.
  llvm::StringMap<unsigned> tokensOfUncached;

private:
  Importer(clang::CompilerInstance &compiler, const SplitCommandLine &commandLine, Catalog &catalog,
           Source source);

  void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef name, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef,
                          llvm::StringRef directory, llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID previous,
                        clang::SourceLocation) override;
  void MacroDefined(const clang::Token &name, const clang::MacroDirective *) override;
  void MacroUndefined(const clang::Token &name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override;
  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange, const clang::MacroArgs *) override;
  void PragmaDirective(clang::SourceLocation place, clang::PragmaIntroducerKind) override;

  void countTokens(clang::FileID file);
  void noteMacro(const clang::Token &name, bool wasDefined);
  bool isInLibrary(clang::SourceLocation place) const;
  bool mayImport(llvm::StringRef header, const Entry &entry);
  bool holdsOpenFile(const Entry &entry, clang::FileID file) const;
  std::optional<std::string> findShadow(const Entry &entry);
  void import(const Entry &entry, clang::FileID file);

  clang::CompilerInstance &compiler;
  const SplitCommandLine &commandLine;
  Catalog &catalog;
  Source source;

  /// The library header that the last directive named, if it named one.
  std::string pendingHeader;
  llvm::StringSet<> entered;
  /// How deep the preprocessor is in the text of a library header.
  unsigned libraryDepth = 0;
  bool pastCommandLine = false;
  /// The library header being read, if `Source` did not have it.
  std::string uncachedHeader;
  unsigned tokensSoFar = 0;
  PragmaHistory pragmas;
  /// The names in each of the user's directories.
  llvm::StringMap<llvm::StringSet<>> listings;
};

} // namespace warpcc::cache
