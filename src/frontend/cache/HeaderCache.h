#pragma once

#include "frontend/cache/Request.h"

#include <atomic>

namespace warpcc::cache {

/// The cache as one run of warpcc uses it: the store, and the backlog of entries that were missed.
class HeaderCache {
public:
  enum class Filling {
    /// A compile builds only what others have missed before it. The rest is left for later.
    OnDemand,
    /// A compile builds all that it misses.
    AtOnce
  };

  HeaderCache(Store store, Filling filling) : store(std::move(store)), filling(filling) {}

  /// What an entry's misses must add up to before a compile stops to build it.
  static constexpr uint64_t fullDemand = 4;

  /// Adds to the backlog. Returns false if the store cannot be written.
  bool noteMiss(const Request &request, uint64_t demand = fullDemand);

  bool isInDemand(const Request &request) const;

  /// If there were misses, leaves a process behind that calls `fillInBackground`.
  void startBackgroundFill() const;

  /// Builds the backlog, the most missed first. Changes the working directory.
  void fill() const;

  /// The same with time that nobody else wants, unless another process is at it already.
  void fillInBackground() const;

  const Store store;
  const Filling filling;

private:
  bool buildNext() const;

  std::atomic<bool> hadMisses = false;
};

} // namespace warpcc::cache
