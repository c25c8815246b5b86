#pragma once

#include "frontend/cache/Entry.h"

#include <clang/Lex/Preprocessor.h>

namespace warpcc::cache {

/// What has been done to macros in a parse since its command line, by text and by imports.
///
/// A module was built with none of that, and Clang would import it regardless. It means the same as
/// its text only if it never met an identifier whose macro has been touched, or if it holds that
/// very change itself, as when two headers share a third.
class MacroHistory {
public:
  explicit MacroHistory(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  void addOwn(llvm::StringRef name) { own.insert(name); }
  /// `byLibrary` is set where a library's or the system's header made the change.
  void add(const clang::Token &name, bool wasDefined, bool byLibrary);

  /// Says which macro keeps the last of `closure` from being imported after `imported`, if any does.
  std::optional<std::string> findConflict(llvm::ArrayRef<const Entry *> closure,
                                          llvm::ArrayRef<const Entry *> imported) const;

  /// For the entry of this parse.
  std::vector<MacroFact> facts() const;
  std::string names() const;

private:
  struct Change {
    clang::SourceLocation last;
    bool wasDefinedAtFirst;
  };

  const clang::MacroInfo *macroCalled(llvm::StringRef name) const;
  /// Nothing for a macro that came and went.
  std::optional<MacroFact> factOf(const clang::IdentifierInfo &name, Change change) const;

  clang::Preprocessor &preprocessor;
  llvm::StringSet<> own;
  llvm::MapVector<const clang::IdentifierInfo *, Change> ofLibraries;
};

} // namespace warpcc::cache
