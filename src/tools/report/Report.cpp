#include "tools/report/Report.h"

#include "driver/OptionParser.h"
#include "support/Error.h"
#include "tools/report/Collector.h"
#include "tools/report/Formats.h"
#include "tools/report/Json.h"

#include <llvm/ADT/StringExtras.h>

using llvm::Error;
using llvm::StringRef;

namespace warpcc {
namespace {

constexpr StringRef usage = R"(Usage: warpcc report [OPTIONS] FILE...

Shows each kernel's registers, memory and occupancy, its variants, and what slows it down.

  --json                        Write JSON, not a table
  --html                        Write one web page, with plots and the source beside its PTX
  -o FILE                       Write to FILE, not to the standard output
  --baseline OLD.json           Show what has changed since that report
  --fail-on-regression[=LIST]   Exit with 2 if one of these is worse than in the baseline (default:
                                spills,stack,occupancy,findings,variants; also registers, shared
                                and constant)
  --block X[xY[xZ]][,BYTES]     Take every launch to have this block and dynamic shared memory
  -arch, -I, -D, -O...          Any of warpcc's options, as in the real build
)";

constexpr int regressionStatus = 2;

struct Request {
  enum { Table, Json, Html } format = Table;
  std::string baseline;
  std::set<std::string> watched;
  std::optional<LaunchShape> launch;
  Options options;
};

llvm::Expected<LaunchShape> parseLaunch(StringRef text) {
  LaunchShape launch;
  auto [sizes, bytes] = text.split(',');
  bool isValid = bytes.empty() || llvm::to_integer(bytes, *launch.sharedBytes, 10);
  for (auto [axis, size] : llvm::enumerate(llvm::to_vector(llvm::split(sizes, 'x'))))
    isValid = isValid && axis < 3 && llvm::to_integer(size, launch.block[axis], 10) &&
              launch.block[axis] > 0 && launch.block[axis] <= 1024;
  if (!isValid || launch.threads() > 1024)
    return userError("'--block {0}' is not a block of up to 1024 threads, such as 256 or 16x16",
                     text);
  return launch;
}

llvm::Expected<Request> parseRequest(llvm::ArrayRef<std::string> args) {
  Request request;
  Arguments rest;
  while (!args.empty()) {
    const std::string &arg = args.consume_front();
    auto [name, value] = StringRef(arg).split('=');
    if ((name == "--baseline" || name == "--block") && value.empty()) {
      if (args.empty())
        return userError("'{0}' needs a value", name);
      value = args.consume_front();
    }
    if (name == "--json" || name == "--html") {
      request.format = name == "--json" ? Request::Json : Request::Html;
      // No source ends like this, so `--html page.html` can only mean the output.
      if (value.empty() && !args.empty() && args.front().ends_with("." + name.drop_front(2).str()))
        value = args.consume_front();
      if (!value.empty())
        llvm::append_values(rest, "-o", value.str());
    } else if (name == "--baseline") {
      request.baseline = value;
    } else if (name == "--block") {
      if (Error error = parseLaunch(value).moveInto(request.launch))
        return error;
    } else if (name == "--fail-on-regression") {
      if (Error error = parseMeasures(value).moveInto(request.watched))
        return error;
    } else {
      rest.push_back(arg);
    }
  }
  if (!request.watched.empty() && request.baseline.empty())
    return userError("--fail-on-regression needs a --baseline to compare with");
  if (Error error = parseOptions(rest).moveInto(request.options))
    return error;
  return request;
}

llvm::Expected<std::string> render(const Request &request, llvm::ArrayRef<KernelReport> kernels,
                                   const Comparison &comparison) {
  if (request.format == Request::Html)
    return htmlOf(kernels, comparison);
  if (request.format == Request::Json)
    return llvm::formatv("{0:2}\n", llvm::json::Value(jsonOf(kernels))).str();
  std::string text;
  llvm::raw_string_ostream out(text);
  out.enable_colors(request.options.output.empty() && llvm::outs().has_colors());
  printReport(out, kernels);
  if (!request.baseline.empty())
    printComparison(out, kernels, comparison);
  return text;
}

} // namespace

llvm::Expected<int> runReport(llvm::ArrayRef<std::string> args) {
  Request request;
  if (Error error = parseRequest(args).moveInto(request))
    return error;
  if (request.options.help || args.empty()) {
    llvm::outs() << usage;
    return args.empty() ? 1 : 0;
  }
  std::vector<KernelReport> baseline, kernels;
  std::unique_ptr<Workspace> workspace;
  if (!request.baseline.empty())
    if (Error error = readReport(request.baseline).moveInto(baseline))
      return error;
  if (Error error = Workspace::create().moveInto(workspace))
    return error;
  if (Error error = collectReports(request.options, request.launch, *workspace).moveInto(kernels))
    return error;

  Comparison comparison;
  if (!request.baseline.empty())
    comparison = compare(kernels, baseline, request.watched);
  // Otherwise a baseline for another architecture would pass for ever.
  if (!request.watched.empty() && !baseline.empty() && comparison.removed.size() == baseline.size())
    return userError("'{0}' has none of these kernels for this architecture; it has {1}",
                     request.baseline, comparison.removed.front());
  std::string text;
  if (Error error = render(request, kernels, comparison).moveInto(text))
    return error;
  const std::string &output = request.options.output;
  if (Error error = workspace->write(output.empty() ? "-" : output, text))
    return error;
  for (const std::string &regression : comparison.regressions)
    llvm::errs() << "warpcc: regression: " << regression << '\n';
  return comparison.regressions.empty() ? 0 : regressionStatus;
}

} // namespace warpcc
