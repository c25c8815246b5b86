#include "frontend/cache/MacroUses.h"

#include "frontend/cache/Entry.h"

#include <clang/Lex/MacroArgs.h>

using namespace clang;

namespace warpcc::cache {

void MacroUses::MacroExpands(Token name, Definition, SourceRange, const MacroArgs *arguments) {
  test(name);
  for (unsigned i = 0; arguments && i < arguments->getNumMacroArguments(); ++i)
    for (const auto *token = arguments->getUnexpArgument(i); token->isNot(tok::eof); ++token)
      if (const IdentifierInfo *word = token->isAnnotation() ? nullptr : token->getIdentifierInfo())
        passed.insert(word);
}

/// This goes by the raw text, with every branch of every `#if`.
static void addCallable(const Preprocessor &preprocessor, FileID file,
                        llvm::DenseSet<uint64_t> &names) {
  const SourceManager &sources = preprocessor.getSourceManager();
  Lexer lexer(file, sources.getBufferOrFake(file), sources, preprocessor.getLangOpts());
  bool holdsPastes = sources.isWrittenInScratchSpace(sources.getLocForStartOfFile(file));
  bool isInDirective = false;
  Token token, next;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); token = next) {
    lexer.LexFromRawLexer(next);
    if (token.isAtStartOfLine())
      isInDirective = token.is(tok::hash);
    if (token.is(tok::raw_identifier) && (holdsPastes || isInDirective || next.is(tok::l_paren)))
      names.insert(hashOf(token.needsCleaning() ? StringRef(preprocessor.getSpelling(token))
                                                : token.getRawIdentifier()));
  }
}

static llvm::DenseSet<uint64_t> hashesOf(const llvm::DenseSet<const IdentifierInfo *> &names) {
  llvm::DenseSet<uint64_t> hashes;
  for (const IdentifierInfo *name : names)
    hashes.insert(hashOf(name->getName()));
  return hashes;
}

std::vector<uint64_t> MacroUses::callableNames() const {
  llvm::DenseSet<uint64_t> names = hashesOf(passed);
  const SourceManager &sources = preprocessor.getSourceManager();
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i)
    if (const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i); entry.isFile())
      addCallable(preprocessor,
                  sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset())), names);
  return sorted(names);
}

std::vector<uint64_t> MacroUses::testedNames() const { return sorted(hashesOf(tested)); }

} // namespace warpcc::cache
