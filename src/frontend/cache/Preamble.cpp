#include "frontend/cache/Preamble.h"

#include "frontend/cache/AstFiles.h"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/PreprocessorOptions.h>

using llvm::StringRef;

namespace warpcc::cache {

StringRef preambleOf(StringRef source, const clang::LangOptions &language) {
  clang::Lexer lexer(clang::SourceLocation(), language, source.begin(), source.begin(),
                     source.end());
  clang::Token token;
  size_t size = 0;
  int depth = 0;
  bool hasNewInclude = false;
  for (lexer.LexFromRawLexer(token); token.is(clang::tok::hash); lexer.LexFromRawLexer(token)) {
    lexer.setParsingPreprocessorDirective(true);
    lexer.LexFromRawLexer(token);
    StringRef directive = token.is(clang::tok::raw_identifier) ? token.getRawIdentifier() : "";
    // These renumber the lines that follow, which a precompiled header does not pass on.
    if (directive.empty() || directive == "line")
      break;
    while (!token.isOneOf(clang::tok::eod, clang::tok::eof))
      lexer.LexFromRawLexer(token);
    depth += static_cast<int>(directive.starts_with("if")) - static_cast<int>(directive == "endif");
    hasNewInclude |= directive == "include";
    if (depth == 0 && std::exchange(hasNewInclude, false))
      size = lexer.getCurrentBufferOffset();
  }
  return source.take_front(size);
}

void resumeAfterPreamble(Parse &parse, const Entry &entry, size_t size) {
  clang::PreprocessorOptions &options = parse.invocation->getPreprocessorOpts();
  options.ImplicitPCHInclude = virtualPath(entry.name, ".ast");
  options.PrecompiledPreambleBytes = {size, true};
  options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::All;
  parse.addFile(options.ImplicitPCHInclude, llvm::MemoryBuffer::getMemBuffer(entry.ast, "", false));
  parse.prepare = [&entry](clang::CompilerInstance &compiler) { keepFileNames(compiler, entry); };
  parse.before = [&entry](clang::CompilerInstance &compiler) {
    // The command line's macros are in the entry, as the preamble left them.
    compiler.getPreprocessor().setPredefines("");
    compiler.getPreprocessor().setCounterValue(entry.counter);
    restoreLostState(compiler, entry);
  };
}

} // namespace warpcc::cache
