#pragma once

#include <string>
#include <vector>

namespace clang {
class ASTContext;
class RawComment;
} // namespace clang

namespace warpcc {

struct NamedText {
  std::string name, text;
};

/// A Doxygen comment. Each text is Markdown, with a line for each paragraph or item of a list.
struct Comment {
  std::string brief, description, returns, deprecated, related;
  std::vector<NamedText> parameters;
};

Comment parseComment(const clang::RawComment &raw, clang::ASTContext &context);

} // namespace warpcc
