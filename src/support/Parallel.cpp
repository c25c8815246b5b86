#include "support/Parallel.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/thread.h>

#include <atomic>
#include <csignal>
#include <optional>
#include <vector>

namespace warpcc {

llvm::Error runInParallel(size_t count, size_t threads,
                          llvm::function_ref<llvm::Error(size_t)> task) {
  constexpr std::optional<unsigned> stackBytes = 256U << 20;
  constexpr size_t signalStackBytes = 1 << 20;
  std::vector<std::optional<llvm::Error>> results(count);
  std::atomic<size_t> next = 0;
  auto work = [&] {
    // A crash is reported from a signal handler, which needs a stack when this one has overflowed.
    std::unique_ptr signalStack = std::make_unique_for_overwrite<char[]>(signalStackBytes);
    stack_t description = {.ss_sp = signalStack.get(), .ss_size = signalStackBytes};
    sigaltstack(&description, nullptr);
    llvm::scope_exit release([&] {
      description.ss_flags = SS_DISABLE;
      sigaltstack(&description, nullptr);
    });
    for (size_t index = next++; index < count; index = next++)
      if (results[index].emplace(task(index)))
        next = count;
  };
  std::vector<llvm::thread> workers;
  while (workers.size() < std::min(count, threads))
    workers.emplace_back(stackBytes, work);
  for (llvm::thread &worker : workers)
    worker.join();

  llvm::Error all = llvm::Error::success();
  for (std::optional<llvm::Error> &result : results)
    if (result)
      all = llvm::joinErrors(std::move(all), std::move(*result));
  return all;
}

} // namespace warpcc
