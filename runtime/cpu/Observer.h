// The events that a checker sees. A program that was not built with --check has no observer.
#pragma once

#include "runtime/cpu/engine/Engine.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace warpcc::check {
struct Trace;
}

namespace warpcc::cpu {

struct Allocation;
struct ApiError;
struct Block;
struct Task;
struct Warp;

/// The work that CUDA promises to have finished by some point, whatever has happened to finish.
/// The observer sorts work into chains, and this says how much of each. The scheduler only joins.
struct Finished {
  std::vector<uint32_t> counts;

  uint32_t of(size_t chain) const { return chain < counts.size() ? counts[chain] : 0; }
  bool covers(const Finished &other) const {
    for (size_t chain = 0; chain < other.counts.size(); ++chain)
      if (of(chain) < other.counts[chain])
        return false;
    return true;
  }
  void join(const Finished &other) {
    counts.resize(std::max(counts.size(), other.counts.size()));
    for (size_t chain = 0; chain < other.counts.size(); ++chain)
      counts[chain] = std::max(counts[chain], other.counts[chain]);
  }
};

/// The clusters of a grid that have yet to run.
enum class Unstarted { None, MayStart, HaveNoRoom };

/// Watches a launch: a grid and then its children.
class GridObserver {
public:
  /// The grid runs on one host thread, until the observer calls `inviteHelpers` during a turn.
  virtual void gridStarted(const Launch &launch, std::function<void()> inviteHelpers) = 0;

  /// A host thread works on the grid only between these two.
  virtual void lock() = 0;
  virtual void unlock() = 0;
  /// A cluster's threads run only between these two.
  virtual void turnStarted(std::span<Block> cluster) = 0;
  virtual void turnEnded(bool clusterFinished) = 0;
  /// Each of a host thread's clusters has had a turn, and none has finished. True stops the grid.
  virtual bool findsDeadlock(unsigned worker, Unstarted unstarted) = 0;

  /// All of the block's threads that have not exited are in a barrier.
  virtual void onBlockBarrier(const Block &block) = 0;
  virtual void lanesMet(const Warp &warp, uint32_t members) = 0;

  /// An access that the runtime makes for the running thread.
  virtual void accessed(const void *address, size_t bytes) = 0;
  virtual void faulted(FaultKind kind, const std::string &report) = 0;

protected:
  ~GridObserver() = default;
};

/// Watches the runtime API. All but `run` are called with the context's lock held.
class Observer {
public:
  /// Stands in for the heap. Null means that there is no memory.
  virtual std::byte *allocate(size_t bytes) = 0;
  /// The program gets an allocation, gives it up, and the last work that may use it ends.
  virtual void published(const Allocation &allocation) = 0;
  virtual void released(const void *base) = 0;
  virtual void forgotten(const Allocation &allocation) = 0;
  virtual void deviceReset() = 0;

  /// `error` is null unless the call itself has failed.
  virtual void callEnded(const ApiError *error) = 0;

  virtual std::shared_ptr<const check::Trace> currentCall() = 0;
  /// Runs the task's operation, and returns its cudaError_t.
  virtual int run(Task &task) = 0;

protected:
  ~Observer() = default;
};

} // namespace warpcc::cpu
