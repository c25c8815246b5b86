#include "tools/Text.h"

#include "support/Error.h"
#include "support/Resources.h"
#include "support/Workspace.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>

using llvm::raw_ostream;
using llvm::StringRef;

namespace warpcc {

size_t terminalWidth() {
  unsigned columns = llvm::sys::Process::StandardOutColumns();
  return columns ? std::clamp(columns, 40U, 100U) : 100;
}

void printBold(raw_ostream &out, const llvm::Twine &text) {
  out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true) << text;
  out.resetColor();
}

void printWrapped(raw_ostream &out, StringRef lead, StringRef text, size_t width, size_t hanging) {
  out << lead;
  size_t column = lead.size();
  bool inCode = false, isFirst = true;
  for (StringRef word : llvm::split(text, ' ')) {
    if (std::exchange(isFirst, false)) {
    } else if (column + 1 + word.size() > width) {
      (out << '\n').indent(column = lead.size() + hanging);
    } else {
      out << ' ';
      ++column;
    }
    column += word.size();
    for (char c : word)
      if (c != '`' || !out.colors_enabled())
        out << c;
      else if ((inCode = !inCode))
        out.changeColor(raw_ostream::CYAN);
      else
        out.resetColor();
  }
  out.resetColor() << '\n';
}

std::string validUtf8(StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

llvm::Expected<llvm::json::Value> parseJson(StringRef bytes) {
  constexpr int deepest = 1000;
  std::string text = validUtf8(bytes);
  int depth = 0;
  bool inString = false;
  for (size_t i = 0; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    inString ^= text[i] == '"';
    if (!inString)
      depth += StringRef("[{").contains(text[i]) - StringRef("]}").contains(text[i]);
    if (depth > deepest)
      return userError("it is nested more than {0} deep", deepest);
  }
  return llvm::json::parse(text);
}

llvm::Expected<llvm::json::Value> readJson(StringRef path) {
  llvm::Expected<std::string> bytes = readFile(path, /*maxMegabytes=*/1024);
  if (!bytes)
    return bytes.takeError();
  StringRef text = *bytes;
  text.consume_front("\xEF\xBB\xBF");
  llvm::Expected<llvm::json::Value> value = parseJson(text);
  if (!value)
    return userError("'{0}' is not JSON: {1}", path, llvm::toString(value.takeError()));
  return value;
}

llvm::Expected<std::string> pageWithData(StringRef page, const llvm::json::Value &data) {
  llvm::Expected<std::string> frame = readFile(resourcePath(page));
  if (!frame)
    return frame.takeError();
  auto [before, after] = StringRef(*frame).split("@DATA@");
  std::string html = before.str();
  // JSON has `<` only inside strings, where it may be written as an escape.
  for (char c : llvm::formatv("{0}", data).str())
    html += c == '<' ? StringRef("\\u003c") : StringRef(&c, 1);
  return html + after.str();
}

} // namespace warpcc
