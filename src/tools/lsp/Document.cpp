#include "tools/lsp/Document.h"

#include "tools/doc/Page.h"
#include "tools/lsp/Channel.h"
#include "tools/report/Wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FormatVariadic.h>

using llvm::StringRef;
namespace json = llvm::json;

namespace warpcc {
namespace {

enum Severity { ErrorSeverity = 1, InformationSeverity = 3 };

/// Lines count from 0, as the protocol's do.
StringRef lineOf(StringRef text, int64_t line) {
  while (line-- > 0 && !text.empty())
    text = text.split('\n').second;
  return text.split('\n').first.rtrim();
}

int64_t utf16Length(StringRef text) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  return units.size();
}

json::Object wholeLine(StringRef text, const Place &place) {
  int64_t line = std::max(place.line, 1U) - 1;
  StringRef words = lineOf(text, line);
  return json::Object{
      {"start", json::Object{{"line", line}, {"character", words.size() - words.ltrim().size()}}},
      {"end", json::Object{{"line", line}, {"character", utf16Length(words)}}}};
}

StringRef wordAt(StringRef line, int64_t character) {
  auto isLetter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  size_t offset = 0;
  for (unsigned bytes = 0; offset < line.size() && character > 0; offset += bytes) {
    bytes = llvm::getNumBytesForUTF8(line[offset]);
    character -= bytes == 4 ? 2 : 1;
  }
  while (offset > 0 && offset <= line.size() && isLetter(line[offset - 1]))
    --offset;
  return line.substr(offset).take_while(isLetter);
}

/// Names that are plain English, or that host code shares, would get notes that are not about them.
bool isCudaName(const Entry &entry, StringRef word) {
  return !llvm::is_contained({"Topics", "warpcc commands"}, entry.group) &&
         !llvm::is_contained({"printf", "malloc", "free", "assert"}, word) &&
         (entry.hasNotes || entry.group == "Device math");
}

} // namespace

/// clangd has only part of nvcc's dialect, so warpcc has the last word on errors. A new error is
/// shown at once all the same, since one that comes of typing is nearly always real.
std::optional<json::Object> Document::diagnostics() {
  json::Array *original = fromClangd ? fromClangd->getArray("diagnostics") : nullptr;
  if (!original)
    return std::nullopt;
  std::set<int64_t> trueLines, shownLines;
  if (isJudged())
    for (const auto &[place, message] : verdict->errors)
      trueLines.insert(int64_t(place.line) - 1);
  json::Array shown;
  for (json::Value &value : *original) {
    json::Object *diagnostic = isCompiled() ? value.getAsObject() : nullptr;
    if (diagnostic && integerAt(*diagnostic, {"severity"}) == ErrorSeverity) {
      std::string message = stringAt(*diagnostic, {"message"}).split('\n').first.str();
      int64_t line = integerAt(*diagnostic, {"range", "start", "line"});
      if (!verdict)
        return std::nullopt;
      if (isJudged() && verdict->isAccepted)
        overruled.insert(message);
      if (overruled.contains(message) || (!trueLines.empty() && !trueLines.contains(line)))
        continue;
      shownLines.insert(line);
    }
    // The prelude has included the runtime already, which makes the user's `#include` look unused.
    // And to keep kernels in a header that one source includes is the custom.
    if (!diagnostic || !llvm::is_contained({"unused-includes", "misc-definitions-in-headers"},
                                           stringAt(*diagnostic, {"code"})))
      shown.push_back(value);
  }

  auto add = [&](const Place &place, Severity severity, StringRef code, const std::string &text) {
    json::Value diagnostic = json::Object{{"range", wholeLine(this->text, place)},
                                          {"severity", int(severity)},
                                          {"source", "warpcc"},
                                          {"code", code.str()},
                                          {"message", text}};
    if (place.file.empty() && !llvm::is_contained(shown, diagnostic))
      shown.push_back(std::move(diagnostic));
  };
  if (isJudged()) {
    for (const auto &[place, message] : verdict->errors)
      if (!shownLines.contains(int64_t(place.line) - 1))
        add(place, ErrorSeverity, "error", message);
    for (const KernelReport &kernel : verdict->kernels)
      for (const Finding &finding : kernel.findings)
        add(finding.place, InformationSeverity, finding.kind,
            finding.message + " " + finding.advice);
  }
  json::Object published = *fromClangd;
  published["diagnostics"] = std::move(shown);
  return published;
}

json::Array Document::lenses() const {
  constexpr size_t maxInstanceCount = 4;
  std::map<unsigned, std::vector<const KernelReport *>> byLine;
  for (const KernelReport &kernel : verdict->kernels)
    if (kernel.place.file.empty())
      byLine[kernel.place.line].push_back(&kernel);
  json::Array lenses;
  for (const auto &[line, instances] : byLine)
    for (const KernelReport *kernel : llvm::ArrayRef(instances).take_front(maxInstanceCount)) {
      std::string title = instances.size() > 1 ? tableName(*kernel) + ": " : "";
      lenses.push_back(json::Object{
          {"range", wholeLine(text, kernel->place)},
          {"command", json::Object{{"title", title + headline(*kernel)}, {"command", ""}}}});
    }
  return lenses;
}

std::string Document::hover(int64_t line, int64_t character, const Reference &reference) const {
  StringRef word = wordAt(lineOf(text, line), character);
  if (const Entry *entry = reference.find(word); entry && isCudaName(*entry, word))
    return markdownOf(layOut(*entry, reference, PageParts::Notes));
  std::string markdown;
  if (verdict)
    for (const KernelReport &kernel : verdict->kernels) {
      if (bareName(kernel) != word)
        continue;
      markdown += llvm::formatv("\n`{0}`: {1}\n\n", shortName(kernel), headline(kernel));
      for (const Occupancy &point : kernel.occupancy)
        if (isWorthShowing(kernel, point))
          markdown += "- " + describe(point) + "\n";
      for (const Variant &variant : kernel.variants)
        markdown += llvm::formatv("\nVariant `{0}`: {1}\n", variant.name, variant.description);
      if (const std::optional<Finding> &reason = kernel.whyNoVariant)
        markdown += llvm::formatv("\n{0} {1}\n", reason->message, reason->advice);
    }
  return markdown;
}

} // namespace warpcc
