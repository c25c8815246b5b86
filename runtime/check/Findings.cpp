#include "runtime/check/Findings.h"

#include "runtime/check/MessageFormat.h"
#include "runtime/cpu/api/Cuda.h"

#include <filesystem>
#include <fstream>

namespace warpcc::check {

Findings::Findings() {
  const char *path = std::getenv("WARPCC_CHECK_SARIF");
  if (!path || !*path)
    return;
  // The program may change its directory, and should not run for an hour before a bad path shows.
  sarifPath = std::filesystem::absolute(path);
  if (!std::ofstream(sarifPath, std::ios::app))
    cpu::fatal(("cannot write WARPCC_CHECK_SARIF's file '" + sarifPath + "'").c_str());
}

static void nameTheCall(std::string &text, const Stack &stack) {
  if (const size_t at = text.find(theCall); at != std::string::npos)
    text.replace(at, theCall.size(), stack.call.empty() ? "a CUDA call" : stack.call);
}

static std::string placeOf(const Finding &finding) {
  for (const Note &note : finding.notes)
    if (!note.stack.lines.empty())
      return note.stack.lines.front().place();
  return "an unknown place";
}

void Findings::handle(Finding &finding) {
  for (Note &note : finding.notes) {
    note.stack = symbolizer.resolve(note.trace);
    nameTheCall(note.text, note.stack);
  }
  nameTheCall(finding.message, finding.notes.front().stack);
  if (suppressions.cover(finding))
    return;
  auto [entry, isNew] = reportAt.try_emplace({finding.kind, placeOf(finding)}, reports.size());
  if (!isNew)
    return reports[entry->second].push_back(&finding);
  reports.push_back({&finding});

  std::string text = "warpcc: " + nameOf(finding.kind) + ": " + finding.message + "\n";
  for (const Note &note : finding.notes)
    text += (note.text.empty() ? "" : "  " + note.text + "\n") + note.stack.format();
  std::fprintf(stderr, "%s  Remedy: %s\n\n", text.c_str(), finding.remedy.c_str());
}

void Findings::print() {
  for (auto [rank, finding] : unprinted)
    handle(*finding);
  unprinted.clear();
}

bool Findings::finish() {
  print();
  std::vector<Finding> totals;
  for (const std::vector<const Finding *> &report : reports) {
    totals.push_back(*report.front());
    for (const Finding *repeat : std::span(report).subspan(1))
      totals.back().count += repeat->count;
  }
  if (!totals.empty())
    std::fprintf(stderr, "warpcc: --check found %s:\n", counted(totals.size(), "problem").c_str());
  for (const Finding &total : totals)
    std::fprintf(stderr, "  %s at %s, %s\n", nameOf(total.kind).c_str(), placeOf(total).c_str(),
                 counted(total.count, "time").c_str());
  if (!sarifPath.empty() && !(std::ofstream(sarifPath) << toSarif(totals) << std::flush))
    cpu::fatal(("cannot write '" + sarifPath + "'").c_str());
  return totals.empty();
}

} // namespace warpcc::check
