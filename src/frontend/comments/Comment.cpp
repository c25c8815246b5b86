#include "frontend/comments/Comment.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/CommentLexer.h>
#include <clang/AST/CommentParser.h>
#include <clang/AST/CommentSema.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang::comments;
using llvm::dyn_cast;
using llvm::StringRef;

namespace warpcc {
namespace {

StringRef takeWord(StringRef &text) {
  StringRef word = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  text = text.drop_front(word.size());
  return word;
}

/// TeX as plain text: `\frac{\pi}{2}` is `(π)/(2)`.
std::string plainFormula(StringRef formula) {
  std::string plain;
  while (!formula.empty()) {
    if (formula.consume_front("}{")) {
      plain += ")/(";
    } else if (formula.consume_front("\\")) {
      StringRef name = formula.take_while(llvm::isAlpha);
      formula = formula.drop_front(name.size());
      plain += llvm::StringSwitch<StringRef>(name)
                   .Case("pm", "±")
                   .Case("mp", "∓")
                   .Case("infty", "∞")
                   .Case("times", "×")
                   .Case("cdot", "·")
                   .Case("pi", "π")
                   .Case("neq", "≠")
                   .Cases({"le", "leq"}, "≤")
                   .Cases({"ge", "geq"}, "≥")
                   .Cases({"frac", "left", "right", "operatorname"}, "")
                   .Default(name);
    } else {
      char c = formula.front();
      formula = formula.drop_front();
      plain += c == '{' ? '(' : c == '}' ? ')' : c;
    }
  }
  return plain;
}

/// NVIDIA's comments use commands from a Doxyfile that is not shipped, and Clang would read
/// `\note_sync` as `\note`. This leaves only what Clang knows.
std::string expandPrivateCommands(StringRef text) {
  std::string expanded;
  while (!text.empty()) {
    StringRef before = text.substr(0, text.find('\\'));
    expanded += before;
    text = text.substr(before.size());
    if (!text.consume_front("\\"))
      break;
    StringRef command = takeWord(text);
    auto takeUntil = [&](const llvm::Twine &end) {
      auto [inside, rest] = text.split(end.str());
      text = rest.empty() ? "*/" : rest;
      return inside;
    };
    if (command == "cuda_math_formula")
      expanded += plainFormula(takeUntil("\\end_cuda_math_formula").trim());
    else if (llvm::is_contained({"internal", "xmlonly", "latexonly"}, command))
      takeUntil("\\end" + command);
    else if (!command.contains('_') && command != "notefnerr" && command != "hl")
      expanded += ("\\" + command).str();
  }
  return expanded;
}

/// Appends running text. Doxygen's `::name` becomes a name in backticks.
void appendProse(std::string &out, StringRef text) {
  while (!text.empty()) {
    if (text.consume_front("::")) {
      std::string name = takeWord(text).str();
      while (text.consume_front("::"))
        name += "::" + takeWord(text).str();
      text.consume_front("()");
      out += name.empty() ? "" : "`" + name + "`";
      continue;
    }
    if (text.front() == ')' && out.ends_with(' '))
      out.pop_back();
    if (!llvm::isSpace(text.front()))
      out += text.front();
    else if (!out.empty() && !llvm::isSpace(out.back()) && out.back() != '(')
      out += ' ';
    text = text.drop_front();
  }
}

void appendCommand(std::string &out, const InlineCommandComment &command) {
  if (command.getNumArgs() == 0)
    return;
  StringRef word = command.getArgText(0);
  if (command.getRenderKind() == InlineCommandRenderKind::Monospaced) {
    word.consume_front("::");
    StringRef code = word.rtrim(word.contains('(') ? ".,;:" : ".,;:)");
    out += ("`" + code + "`" + word.drop_front(code.size())).str();
  } else {
    appendProse(out, word);
  }
}

std::string textOf(const ParagraphComment *paragraph) {
  std::string out;
  auto startLine = [&](StringRef marker) {
    out = StringRef(out).rtrim().str();
    out += (out.empty() ? marker : "\n" + marker).str();
  };
  bool atLineStart = true;
  for (const clang::comments::Comment *child :
       llvm::make_range(paragraph->child_begin(), paragraph->child_end())) {
    if (const auto *plain = dyn_cast<TextComment>(child)) {
      StringRef text = plain->getText(), item = text.ltrim();
      if (atLineStart && (item.consume_front("- ") || item.consume_front("-# "))) {
        startLine("- ");
        text = item;
      }
      appendProse(out, text);
    } else if (const auto *command = dyn_cast<InlineCommandComment>(child)) {
      appendCommand(out, *command);
    } else if (const auto *tag = dyn_cast<HTMLStartTagComment>(child)) {
      if (tag->getTagName() == "li" || tag->getTagName() == "tr")
        startLine("- ");
      else if (tag->getTagName() == "td" || tag->getTagName() == "th")
        appendProse(out, " ");
    }
    atLineStart = llvm::cast<InlineContentComment>(child)->hasTrailingNewline();
    if (atLineStart)
      appendProse(out, " ");
  }
  return StringRef(out).trim().str();
}

std::string textOf(const VerbatimBlockComment &code) {
  std::string out;
  for (unsigned line = 0; line < code.getNumLines(); ++line)
    out += ("    " + code.getText(line).rtrim() + "\n").str();
  return StringRef(out).rtrim().str();
}

void appendBlock(std::string &out, const std::string &block) {
  if (!block.empty())
    out += (out.empty() ? "" : "\n\n") + block;
}

} // namespace

Comment parseComment(const clang::RawComment &raw, clang::ASTContext &context) {
  const clang::SourceManager &sources = context.getSourceManager();
  clang::DiagnosticsEngine &diagnostics = context.getDiagnostics();
  CommandTraits &traits = context.getCommentCommandTraits();
  std::string text = expandPrivateCommands(raw.getRawText(sources));
  llvm::BumpPtrAllocator memory;
  Lexer lexer(memory, diagnostics, traits, raw.getBeginLoc(), text.data(),
              text.data() + text.size());
  Sema sema(memory, sources, diagnostics, traits, nullptr);
  const FullComment *parsed =
      Parser(lexer, sema, memory, sources, diagnostics, traits).parseFullComment();

  Comment comment;
  for (const BlockContentComment *block : parsed->getBlocks()) {
    if (const auto *paragraph = dyn_cast<ParagraphComment>(block)) {
      appendBlock(comment.description, textOf(paragraph));
    } else if (const auto *code = dyn_cast<VerbatimBlockComment>(block)) {
      appendBlock(comment.description, textOf(*code));
    } else if (const auto *command = dyn_cast<BlockCommandComment>(block);
               command && command->getParagraph()) {
      std::string body = textOf(command->getParagraph());
      const CommandInfo *info = traits.getCommandInfo(command->getCommandID());
      const auto *parameter = dyn_cast<ParamCommandComment>(command);
      if (parameter && parameter->hasParamName())
        comment.parameters.push_back(
            {parameter->getParamNameAsWritten().str(), StringRef(body).ltrim("- ").str()});
      else if (StringRef(info->Name) == "retval" && command->getNumArgs() > 0)
        appendBlock(comment.returns, ("- `" + command->getArgText(0) + "`: " + body).str());
      else if (llvm::is_contained({"sa", "see"}, StringRef(info->Name)))
        appendBlock(comment.related, body);
      else
        appendBlock(info->IsBriefCommand        ? comment.brief
                    : info->IsReturnsCommand    ? comment.returns
                    : info->IsDeprecatedCommand ? comment.deprecated
                                                : comment.description,
                    body);
    }
  }
  return comment;
}

} // namespace warpcc
