#include "tools/ProfileReport.h"

#include "tools/Text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <cstring>
#include <map>

namespace warpcc {

using profile::Entry;
using profile::LaunchStatistics;

/// A variant is named `SYMBOL$VARIANT`. A mangled name may hold a `$` of its own, but with the
/// suffix it no longer demangles.
static KernelProfile splitVariant(llvm::StringRef name, const LaunchStatistics &launches) {
  if (llvm::demangle(name) != name)
    return {name.str(), "", launches};
  auto [symbol, variant] = name.rsplit('$');
  return {symbol.str(), variant.str(), launches};
}

uint64_t ProfileReport::totalTime() const {
  return llvm::sum_of(llvm::map_range(kernels, [](auto &kernel) { return kernel.launches.total; }));
}

ProfileReport readProfileLog(llvm::StringRef log) {
  ProfileReport report;
  std::map<llvm::StringRef, LaunchStatistics> kernels;
  int unfinished = 0;
  uint64_t untimed = 0;
  while (log.size() >= sizeof(Entry)) {
    Entry entry;
    std::memcpy(&entry, log.data(), sizeof entry);
    llvm::StringRef text = log.substr(sizeof entry, entry.textSize);
    log = log.substr(sizeof entry + text.size());
    switch (entry.kind) {
    case Entry::Started:
      ++unfinished;
      break;
    case Entry::Finished:
      --unfinished;
      break;
    case Entry::Failed:
      report.problems.push_back(("a process was not profiled: " + text).str());
      break;
    case Entry::Kernel:
      kernels[text].add(entry.launches);
      break;
    case Entry::Untimed:
      untimed += entry.launches.count;
      break;
    }
  }
  if (unfinished > 0)
    report.problems.push_back(llvm::formatv(
        "launches may be missing: {0} of the program's processes did not end through exit()",
        unfinished));
  if (untimed > 0)
    report.problems.push_back(llvm::formatv(
        "{0} of the launches got no time; they may have failed, or been running at exit", untimed));

  for (const auto &[name, launches] : kernels)
    report.kernels.push_back(splitVariant(name, launches));
  llvm::sort(report.kernels, [](auto &a, auto &b) {
    return std::tie(b.launches.total, a.symbol, a.variant) <
           std::tie(a.launches.total, b.symbol, b.variant);
  });
  return report;
}

static std::string duration(double nanoseconds) {
  if (nanoseconds < 1e6)
    return llvm::formatv("{0:f2} us", nanoseconds / 1e3);
  if (nanoseconds < 1e9)
    return llvm::formatv("{0:f2} ms", nanoseconds / 1e6);
  return llvm::formatv("{0:f2} s ", nanoseconds / 1e9);
}

void printProfileTable(llvm::raw_ostream &out, const ProfileReport &report) {
  if (report.kernels.empty()) {
    out << "No kernel was timed on a GPU.\n";
    return;
  }
  size_t variantWidth = 0;
  uint64_t launches = 0;
  for (const KernelProfile &kernel : report.kernels) {
    launches += kernel.launches.count;
    if (!kernel.variant.empty())
      variantWidth = std::max({variantWidth, kernel.variant.size(), std::strlen("generic")});
  }
  // The name comes last, since a template's can be longer than the screen.
  auto row = [&](llvm::StringRef variant, llvm::StringRef name, auto... figures) {
    out << llvm::formatv("{0,6} {1,10} {2,9} {3,10} {4,10} {5,10} {6,5}  ", figures...);
    if (variantWidth)
      out << llvm::left_justify(variant, variantWidth + 2);
    out << name << '\n';
  };
  row("variant", "kernel", "share", "total", "launches", "mean", "min", "max", "regs");
  double total = report.totalTime();
  for (const auto &[symbol, variant, times] : report.kernels)
    row(variant.empty() ? "generic" : variant, llvm::demangle(symbol),
        llvm::formatv("{0:p1}", times.total / std::max(total, 1.0)).str(), duration(times.total),
        times.count, duration(double(times.total) / times.count), duration(times.shortest),
        duration(times.longest), times.registers);
  row("", "(all kernels)", "", duration(total), launches, "", "", "", "");
}

void printProfileJson(llvm::raw_ostream &out, const ProfileReport &report, int exitStatus) {
  llvm::json::Array kernels;
  for (const auto &[symbol, variant, times] : report.kernels)
    kernels.push_back(
        llvm::json::Object{{"name", validUtf8(llvm::demangle(symbol))},
                           {"symbol", validUtf8(symbol)},
                           {"variant", validUtf8(variant.empty() ? "generic" : variant)},
                           {"launches", times.count},
                           {"total_ns", times.total},
                           {"min_ns", times.shortest},
                           {"max_ns", times.longest},
                           {"grid", llvm::json::Array(times.grid)},
                           {"block", llvm::json::Array(times.block)},
                           {"registers", times.registers},
                           {"shared_bytes", times.sharedBytes},
                           {"local_bytes", times.localBytes}});
  llvm::json::Value document = llvm::json::Object{
      {"exit_status", exitStatus},
      {"total_ns", report.totalTime()},
      {"problems", llvm::json::Array(llvm::map_range(report.problems, validUtf8))},
      {"kernels", std::move(kernels)}};
  out << llvm::formatv("{0:2}\n", document);
}

} // namespace warpcc
