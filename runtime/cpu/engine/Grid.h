#pragma once

#include "runtime/cpu/Observer.h"
#include "runtime/cpu/Primitives.h"
#include "runtime/cpu/engine/Engine.h"

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

namespace warpcc::cpu {

/// A running launch: what the host threads that work on it share.
class Grid {
public:
  explicit Grid(const Launch &launch);

  const Launch &launch() const { return description; }
  uint64_t clusterCount() const { return clusters.volume(); }
  GridObserver *observer() const { return description.observer; }
  unsigned workers() const { return observer() ? 1 : workerCount(); }

  /// The ranks that one host thread has to itself.
  struct Run {
    uint64_t next = 0, end = 0;
  };

  /// Hands out clusters in increasing order, which single-pass scans rely on.
  std::optional<Dim3> claimCluster(Run &run);
  bool hasUnclaimed() const { return nextCluster.load(std::memory_order_relaxed) < clusterCount(); }
  /// Keeps neighbours on one core. Only if no cluster waits for another, and before helpers join.
  void handOutInRuns();

  /// The context of a cluster's block, apart from where its shared memory is.
  BlockContext blockContext(Dim3 cluster, uint32_t rank);

  /// Stops the grid. Only the first fault is reported, and only if it has a `report`.
  void fail(FaultKind kind, const std::string &report);
  FaultKind fault() const { return firstFault.load(std::memory_order_relaxed); }
  bool failed() const { return fault() != FaultKind::None; }

  void addChild(ChildWork work, bool isTail);
  /// Once the grid has ended, pushes its children on a stack, with the one to run first on top.
  void pushChildren(std::vector<ChildWork> &stack);

  /// The kernel's name as the user wrote it.
  std::string kernelName() const;

private:
  Launch description;
  Dim3 clusters;
  uint64_t id;
  uint64_t runLength = 1;
  uint32_t workspace[2] = {sizeof workspace, 0}; ///< Its size, and the word that grid.sync() uses.
  std::mutex childrenMutex;
  std::vector<ChildWork> children, tailChildren;
  std::atomic<FaultKind> firstFault = FaultKind::None;
  alignas(64) std::atomic<uint64_t> nextCluster = 0;
};

/// The index that comes `rank`-th when x varies fastest.
inline Dim3 indexOfRank(uint64_t rank, Dim3 extent) {
  uint64_t row = rank / extent.x;
  return {uint32_t(rank % extent.x), uint32_t(row % extent.y), uint32_t(row / extent.y)};
}

std::string displayName(std::string name);
std::string toString(Dim3 index);

} // namespace warpcc::cpu
