#pragma once

#include "frontend/TranslationUnit.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <atomic>
#include <latch>
#include <mutex>
#include <semaphore>

namespace warpcc {

/// Keeps the sides of one source in step, each on its own thread.
///
/// A side goes on as soon as it has parsed. Yet a mistake in the source is reported first and once,
/// as if all had waited: what a side does meanwhile stays in memory, and is dropped if any parse fails.
class SideSchedule {
public:
  SideSchedule(size_t sides, PrintedDiagnostics &printed);

  using Step = llvm::function_ref<llvm::Error()>;
  llvm::Error run(size_t index, TranslationUnit &side, Step parse, Step compile);

  /// For `compile` to call before it writes or prints. Returns `parseSucceeded()`, once the parses have
  /// ended and their diagnostics are printed.
  bool awaitParses();
  bool parseSucceeded() const { return !parseFailed; }

private:
  PrintedDiagnostics &printed;
  /// No more sides work at once than there are cores.
  std::counting_semaphore<> cores;
  std::latch parses;
  std::vector<std::vector<Diagnostic>> parseDiagnostics;
  std::once_flag printing;
  std::atomic<bool> parseFailed = false;
};

} // namespace warpcc
