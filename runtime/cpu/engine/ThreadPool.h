// The host threads that join the calling one for a grid, or for a large copy.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace warpcc::cpu {

struct JobHandle;

/// Calls `work(0)`, and lets each helper that is free meanwhile call `work` with another index below
/// `workers`. So every call must take work until none is left.
class SharedWork {
public:
  SharedWork(unsigned workers, std::function<void(unsigned index)> work)
      : workers(workers), work(std::move(work)) {}

  /// For the calling thread, before `finish` or within it.
  void inviteHelpers();
  /// Does the calling thread's part, and waits for the helpers that have joined.
  void finish();

private:
  const unsigned workers;
  const std::function<void(unsigned)> work;
  std::shared_ptr<JobHandle> invitation;
};

/// How many helper threads have been started.
unsigned helperCount();

/// Calls `work` for pieces that make up the rows of an array. If it is large, helpers take some of
/// them. A piece starts a multiple of 64 bytes into its row.
void shareRows(size_t rows, size_t rowBytes,
               const std::function<void(size_t row, size_t start, size_t bytes)> &work);

} // namespace warpcc::cpu
