#pragma once

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <mutex>
#include <string>
#include <vector>

namespace warpcc {

/// When each stage of a build ran, for `--time`. Stages overlap, and any thread may add one.
class StageTimes {
public:
  template <class Work> auto time(std::string stage, std::string subject, Work &&work) {
    Clock::time_point begin = Clock::now();
    llvm::scope_exit record([&] {
      std::lock_guard lock(mutex);
      stages.push_back({std::move(stage), std::move(subject), begin, Clock::now()});
    });
    return work();
  }

  void printTable(llvm::raw_ostream &out);
  void printCsv(llvm::raw_ostream &out);

private:
  using Clock = std::chrono::steady_clock;
  struct Stage {
    std::string name, subject;
    Clock::time_point begin, end;
  };

  Clock::time_point origin = Clock::now();
  std::mutex mutex;
  std::vector<Stage> stages;
};

} // namespace warpcc
