#include "driver/SideSchedule.h"

#include <llvm/Support/Threading.h>

using llvm::Error;

namespace warpcc {

/// The host and one device.
constexpr unsigned usualSides = 2;

SideSchedule::SideSchedule(size_t sides, PrintedDiagnostics &printed)
    : printed(printed),
      cores(std::max(usualSides, llvm::hardware_concurrency().compute_thread_count())),
      parses(static_cast<ptrdiff_t>(sides)), parseDiagnostics(sides) {}

Error SideSchedule::run(size_t index, TranslationUnit &side, Step parse, Step compile) {
  cores.acquire();
  // Further architectures would only repeat the errors.
  Error parseError = index < usualSides || parseSucceeded() ? parse() : Error::success();
  parseDiagnostics[index] = side.takeDiagnostics();
  if (parseError)
    parseFailed = true;
  parses.count_down();
  Error error = parseSucceeded() ? compile() : Error::success();
  bool counts = awaitParses();
  cores.release();
  if (counts)
    return error;
  llvm::consumeError(std::move(error));
  return parseError;
}

bool SideSchedule::awaitParses() {
  cores.release();
  parses.wait();
  cores.acquire();
  std::call_once(printing, [&] {
    for (const std::vector<Diagnostic> &ofOneSide : parseDiagnostics)
      printed.printNew(ofOneSide);
  });
  return parseSucceeded();
}

} // namespace warpcc
