// Findings in SARIF 2.1.0, which code hosts show beside the source.
#include "runtime/check/Findings.h"

#include <cctype>

namespace warpcc::check {

static std::string escaped(const char *format, unsigned char byte) {
  std::array<char, 8> text;
  std::snprintf(text.data(), text.size(), format, byte);
  return text.data();
}

static std::string message(const std::string &text) {
  std::string result = R"("message":{"text":")";
  for (unsigned char byte : text)
    result += byte < ' ' || byte == '"' || byte == '\\' ? escaped("\\u%04x", byte)
                                                        : std::string(1, char(byte));
  return result + "\"}";
}

static std::string uriOf(const std::string &file) {
  const std::string path = shortPath(file);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (unsigned char byte : path)
    uri += (byte < 128 && std::isalnum(byte)) || std::string_view("/._-").find(byte) != size_t(-1)
               ? std::string(1, char(byte))
               : escaped("%%%02X", byte);
  return uri;
}

static void append(std::string &list, const std::string &item) {
  list += (list.empty() ? "" : ",") + item;
}

static std::string resultOf(const Finding &finding) {
  std::string first, related;
  for (size_t id = 0; const Note &note : finding.notes) {
    if (note.stack.lines.empty())
      continue;
    const SourceLine &where = note.stack.lines.front();
    append(first.empty() ? first : related,
           R"({"id":)" + std::to_string(id++) +
               R"(,"physicalLocation":{"artifactLocation":{"uri":")" + uriOf(where.file) +
               R"("},"region":{"startLine":)" + std::to_string(where.line) + "}}," +
               message(note.text.empty() ? where.function : note.text) + "}");
  }
  return "\n"
         R"({"ruleId":")" +
         nameOf(finding.kind) + R"(","level":"error",)" +
         message(finding.message + ". Remedy: " + finding.remedy) + R"(,"occurrenceCount":)" +
         std::to_string(finding.count) + R"(,"locations":[)" + first + R"(],"relatedLocations":[)" +
         related + "]}";
}

std::string toSarif(const std::vector<Finding> &findings) {
  std::string rules, results;
  for (std::string_view name : kindNames)
    append(rules, R"({"id":")" + std::string(name) + "\"}");
  for (const Finding &finding : findings)
    append(results, resultOf(finding));
  return R"({"version":"2.1.0","runs":[{"tool":{"driver":{"name":"warpcc","rules":[)" + rules +
         R"(]}},"results":[)" + results + "]}]}\n";
}

} // namespace warpcc::check
