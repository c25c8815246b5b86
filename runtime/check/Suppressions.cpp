#include "runtime/check/Findings.h"
#include "runtime/cpu/api/Cuda.h"

#include <fnmatch.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace warpcc::check {

[[noreturn]] static void refuse(const std::string &source, const std::string &problem) {
  cpu::fatal((source + ": " + problem).c_str());
}

Suppressions::Suppressions() {
  const char *kinds = std::getenv("WARPCC_CHECK_IGNORE");
  std::istringstream list(kinds ? kinds : "");
  for (std::string kind; std::getline(list >> std::ws, kind, ',');)
    add(kind, "*", "WARPCC_CHECK_IGNORE");
  if (const char *path = std::getenv("WARPCC_CHECK_SUPPRESSIONS"); path && *path)
    readFile(path);
}

void Suppressions::add(const std::string &kind, const std::string &pattern,
                       const std::string &source) {
  const auto *found = std::ranges::find(kindNames, kind);
  if (found == kindNames.end()) {
    std::string known;
    for (std::string_view name : kindNames)
      known.append(" ").append(name);
    refuse(source, "'" + kind + "' is none of the kinds:" + known);
  }
  if (pattern.empty())
    refuse(source, "a function, a file, FILE:LINE or * must follow '" + kind + "'");
  rules.emplace_back(Kind(found - kindNames.begin()), pattern);
}

void Suppressions::readFile(const std::string &path) {
  std::ifstream file(path);
  if (!file)
    refuse(path, "cannot read this file, which WARPCC_CHECK_SUPPRESSIONS names");
  bool hasVersion = false;
  unsigned number = 0;
  for (std::string line; std::getline(file, line);) {
    if (++number == 1 && line.starts_with("\xEF\xBB\xBF"))
      line.erase(0, 3);
    line = line.substr(0, line.find('#'));
    line.erase(line.find_last_not_of(" \t\r") + 1);
    std::string kind, pattern;
    std::istringstream words(line);
    if (!(words >> kind))
      continue;
    std::getline(words >> std::ws, pattern);
    const std::string source = path + ":" + std::to_string(number);
    if (std::exchange(hasVersion, true))
      add(kind, pattern, source);
    else if (kind != "version" || pattern != "1")
      refuse(source, "suppressions must start with 'version 1'");
  }
}

static bool matches(const std::string &pattern, const SourceLine &line) {
  const std::string function = line.function.substr(0, line.function.find_first_of("<(", 1));
  const std::string inAnyDirectory = "*/" + pattern;
  return std::ranges::any_of(
      std::array{function, line.file, line.file + ":" + std::to_string(line.line)},
      [&](const std::string &text) {
        return fnmatch(pattern.c_str(), text.c_str(), 0) == 0 ||
               fnmatch(inAnyDirectory.c_str(), text.c_str(), 0) == 0;
      });
}

bool Suppressions::cover(const Finding &finding) const {
  // A race has two places. Any other note only says where something came from.
  const auto places = std::span(finding.notes).first(finding.kind == Kind::Race ? 2 : 1);
  for (const auto &[kind, pattern] : rules) {
    if (kind != finding.kind)
      continue;
    if (pattern == "*")
      return true;
    for (const Note &note : places)
      for (const SourceLine &line : note.stack.lines)
        if (matches(pattern, line))
          return true;
  }
  return false;
}

} // namespace warpcc::check
