// Two kinds of macro leave most uses of their name alone:
//
//   #define MAX(a, b) ...        // template <int COUNT, int MAX> means the same
//   #define extern extern        // and so does all but #ifdef extern
//   #include <cub/cub.cuh>
//
// While a header is parsed, this finds the names on which they would have an effect.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace warpcc::cache {

class MacroUses : public clang::PPCallbacks {
public:
  explicit MacroUses(const clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  /// The sorted hashes of the names that a function-like macro could affect: those in a directive,
  /// in a macro's arguments or before a `(`, and those that `##` has made.
  std::vector<uint64_t> callableNames() const;

  /// And of those that were tested for, defined, undefined or expanded.
  std::vector<uint64_t> testedNames() const;

private:
  using Token = const clang::Token &;
  using Definition = const clang::MacroDefinition &;
  using Place = clang::SourceLocation;

  void MacroExpands(Token name, Definition, clang::SourceRange,
                    const clang::MacroArgs *arguments) override;
  void MacroDefined(Token name, const clang::MacroDirective *) override { test(name); }
  void MacroUndefined(Token name, Definition, const clang::MacroDirective *) override {
    test(name);
  }
  void Defined(Token name, Definition, clang::SourceRange) override { test(name); }
  void Ifdef(Place, Token name, Definition) override { test(name); }
  void Ifndef(Place, Token name, Definition) override { test(name); }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;
  void Elifdef(Place, Token name, Definition) override { test(name); }
  void Elifndef(Place, Token name, Definition) override { test(name); }

  void test(Token name) { tested.insert(name.getIdentifierInfo()); }

  const clang::Preprocessor &preprocessor;
  llvm::DenseSet<const clang::IdentifierInfo *> passed, tested;
};

} // namespace warpcc::cache
