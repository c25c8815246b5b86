// Spellings that nvcc's parser takes and Clang's does not. They are mended between the preprocessor
// and the parser, so every token keeps its place in the user's file.
//
//   kernel << < grid, block >> > (x);     spaces in a launch's brackets, which some editors insert
//   kernel<<<{8, 8}, {16, 16}>>>(x);      braces for a launch's dimensions
//   main() { ... }                        no return type
//   operator<<<T>(out, x)                 three brackets that are no launch
//   asm("..." :: "r"(a) "r"(b));          a missing comma between operands
//   #pragma unroll                        before something that is not a loop
//   #define UNROLL #pragma unroll         a directive from a macro, as nvcc preprocesses twice
#include "frontend/dialect/Steps.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warpcc::dialect {
namespace {

class TokenRepairs {
public:
  explicit TokenRepairs(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  /// The token is the parser's own, and it has not looked at it yet.
  void operator()(const Token &lexed) {
    if (isReadingAhead)
      return;
    auto &token = const_cast<Token &>(lexed);
    repair(token);
    previous = token.getKind();
    depth += token.isOneOf(tok::l_paren, tok::l_brace, tok::l_square) -
             token.isOneOf(tok::r_paren, tok::r_brace, tok::r_square);
  }

private:
  void repair(Token &token) {
    switch (token.getKind()) {
    case tok::less:
    case tok::lessless:
      if (previous != tok::kw_operator && joinBrackets(token, '<', tok::lesslessless))
        launchDepth = depth;
      return;
    case tok::lesslessless:
      if (previous == tok::kw_operator)
        return splitOperator(token);
      launchDepth = depth;
      return;
    case tok::greater:
    case tok::greatergreater:
      if (launchDepth && joinBrackets(token, '>', tok::greatergreatergreater))
        launchDepth.reset();
      return;
    case tok::greatergreatergreater:
    case tok::semi:
      launchDepth.reset();
      asmDepth.reset();
      return;
    case tok::l_brace:
      if (launchDepth == depth && (previous == tok::lesslessless || previous == tok::comma))
        insertWord(token, "dim3");
      return;
    case tok::identifier:
      if (depth == 0 && token.getIdentifierInfo()->isStr("main") && followsDeclaration())
        insertWord(token, "int");
      return;
    case tok::kw_asm:
      asmDepth = depth;
      return;
    case tok::r_paren:
      if (asmDepth == depth - 1)
        asmDepth.reset();
      return;
    case tok::string_literal:
      if (asmDepth == depth - 1 && previous == tok::r_paren)
        insert(token, tok::comma);
      return;
    case tok::hash:
      return obeyPragma(token);
    case tok::annot_pragma_loop_hint:
      return dropUselessUnroll(token);
    default:
      return;
    }
  }

  /// Makes one token of exactly three `bracket`s that have spaces between them.
  bool joinBrackets(Token &token, char bracket, tok::TokenKind joined) {
    int count = 0;
    const char *next = preprocessor.getSourceManager().getCharacterData(token.getLocation());
    for (; *next == bracket || isWhitespace(*next); ++next)
      count += *next == bracket;
    if (count != 3 || (bracket == '>' && *next != '('))
      return false;
    for (unsigned length = token.getLength(); length < 3;)
      length += std::max(take().getLength(), 1U);
    retype(token, joined, token.getLength());
    return true;
  }

  void splitOperator(Token &token) {
    Token opening = token;
    opening.setKind(tok::less);
    opening.setLocation(preprocessor.AdvanceToTokenCharacter(token.getLocation(), 2));
    opening.setLength(1);
    retype(token, tok::lessless, 2);
    putBack(opening);
  }

  /// `struct {...} main;` declares a variable, so a parameter list must follow too.
  bool followsDeclaration() {
    if (previous != tok::unknown && previous != tok::semi && previous != tok::r_brace &&
        !tok::isAnnotation(previous))
      return false;
    Token next = take();
    putBack(next);
    return next.is(tok::l_paren);
  }

  void insert(Token &token, tok::TokenKind kind, IdentifierInfo *word = nullptr) {
    Token displaced = token;
    retype(token, kind, 0, word);
    putBack(displaced);
  }

  void insertWord(Token &token, StringRef spelling) {
    IdentifierInfo *word = preprocessor.getIdentifierInfo(spelling);
    insert(token, word->getTokenID(), word);
  }

  /// Puts `_Pragma("...")` in place of the rest of the line.
  void obeyPragma(Token &token) {
    Token next = take();
    if (next.isNot(tok::identifier) || !next.getIdentifierInfo()->isStr("pragma"))
      return putBack(next);
    std::string words;
    while (next = take(), !next.isAtStartOfLine() && !next.isAnnotation() && next.isNot(tok::eof))
      words += preprocessor.getSpelling(next) + " ";
    putBack(next);

    SourceLocation place = token.getLocation();
    Token pragma = spelled(tok::identifier, "_Pragma", place);
    pragma.setIdentifierInfo(preprocessor.getIdentifierInfo("_Pragma"));
    putBack({pragma, spelled(tok::l_paren, "(", place),
             spelled(tok::string_literal, '"' + Lexer::Stringify(words) + '"', place),
             spelled(tok::r_paren, ")", place)},
            /*expandMacros=*/true);
    forget(token);
    read(token);
    repair(token);
  }

  Token spelled(tok::TokenKind kind, StringRef text, SourceLocation place) {
    Token token;
    token.startToken();
    token.setKind(kind);
    preprocessor.CreateString(text, token, place, place);
    return token;
  }

  /// The host compiler never sees the pragma under nvcc, and unrolling there only costs time.
  void dropUselessUnroll(Token &token) {
    const auto *hint = static_cast<PragmaLoopHintInfo *>(token.getAnnotationValue());
    if (!hint->PragmaName.getIdentifierInfo()->isStr("unroll") || preprocessor.isBacktrackEnabled())
      return;
    Token next = take();
    if (preprocessor.getLangOpts().CUDAIsDevice &&
        next.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do))
      return putBack(next);
    token = next;
    repair(token);
  }

  // While the parser tries one reading of a statement, the preprocessor keeps copies of the tokens
  // for the next try. These keep the copies in step.

  void forget(const Token &token) {
    if (preprocessor.IsPreviousCachedToken(token))
      preprocessor.ReplacePreviousCachedToken({});
  }

  void read(Token &token) {
    llvm::SaveAndRestore reading(isReadingAhead, true);
    preprocessor.Lex(token);
  }

  Token take() {
    Token next;
    read(next);
    forget(next);
    return next;
  }

  void retype(Token &token, tok::TokenKind kind, unsigned length, IdentifierInfo *word = nullptr) {
    bool isCopied = preprocessor.IsPreviousCachedToken(token);
    SourceLocation location = token.getLocation();
    token.startToken();
    token.setKind(kind);
    token.setLocation(location);
    token.setLength(length);
    token.setIdentifierInfo(word);
    if (isCopied)
      preprocessor.ReplacePreviousCachedToken(token);
  }

  void putBack(ArrayRef<Token> tokens, bool expandMacros = false) {
    auto stream = std::make_unique<Token[]>(tokens.size());
    llvm::copy(tokens, stream.get());
    preprocessor.EnterTokenStream(std::move(stream), tokens.size(), !expandMacros,
                                  /*IsReinject=*/false);
  }

  Preprocessor &preprocessor;
  tok::TokenKind previous = tok::unknown;
  bool isReadingAhead = false;
  /// How many brackets are open: now, and where the current launch or `asm` statement began.
  int depth = 0;
  std::optional<int> launchDepth, asmDepth;
};

} // namespace

void repairTokens(Preprocessor &preprocessor) {
  preprocessor.setTokenWatcher(TokenRepairs(preprocessor));
}

} // namespace warpcc::dialect
