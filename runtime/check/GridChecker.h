// The checker's side of a running grid.
#pragma once

#include "runtime/check/Checker.h"
#include "runtime/cpu/engine/Cluster.h"

namespace warpcc::check {

struct WatchedThread {
  Site *at = nullptr; ///< Its last call of the engine.
  Site *lastRunOnce = nullptr;
  uint32_t invalidAccesses = 0;
  int absentSource = -1;           ///< The lane that its last shuffle read, if that took no part.
  uint32_t idleIterationCount = 0; ///< Of a loop that polls, in this lap.
};

/// How long a cluster has done nothing but spin. In a lap, each thread that can run has an idle turn.
struct ProgressState {
  bool madeProgress =
      false; ///< Since it was last looked at, some thread may have changed something.
  bool readsOutside = false;
  uint32_t liveThreads = 0, laps = 0;
};

struct WatchedBlock {
  /// Threads that exit need not reach a barrier. But if one had got to `skippedTo`, and those in
  /// the barrier then get there too, it went round the barrier.
  const Site *skippedTo = nullptr;
  AccessTag skipper = 0, waiter = 0;
};

/// What a grid's clusters have in common.
struct WatchedGrid {
  WatchedGrid(Checker &checker, const cpu::Launch &launch, const WorkOrder &outside);

  /// No word of such a region can be raced for within the grid.
  bool onlyReads(const Region &region) const {
    return !writesElsewhere && std::ranges::find(written, &region) == written.end();
  }

  Mark mark;
  bool writesElsewhere = true, communicates = true;
  bool isParallel = false; ///< Its later clusters run on several host threads.
  std::vector<const Region *> written;
  GridOrder order;
};

struct WatchedCluster {
  WatchedCluster(Checker &checker, WatchedGrid &grid, uint32_t rank,
                 std::span<cpu::Block> engineBlocks, Shadow shared);

  static uint32_t numberOf(const cpu::BlockContext &block, uint32_t rank = 0) {
    return block.clusterRank * threadsPerBlock + rank;
  }
  static uint32_t numberOf(const cpu::Warp &warp, unsigned lane) {
    return numberOf(warp.block->context, warp.lanes[0].context.rank + lane);
  }
  AccessTag stampOf(uint32_t thread, Site *site) const {
    return order.now | AccessTag{thread} << momentShift | (site ? checker.sites.bitsOf(*site) : 0);
  }
  /// At the thread's last call of the engine.
  AccessTag stampOf(uint32_t thread) const { return stampOf(thread, threads[thread].at); }

  /// Tells compiled code of the cluster and its time.
  void publish();

  Checker &checker;
  WatchedGrid &grid;
  std::span<cpu::Block> engineBlocks;
  Shadow shared;
  std::vector<WatchedBlock> blocks{engineBlocks.size()};
  std::vector<WatchedThread> threads;
  ProgressState stillness;
  ClusterOrder order;
  Accessor accessor{checker.sites, grid.order.outside, &order};

  /// Where invalid accesses go.
  struct alignas(64) Scratch {
    std::byte bytes[64 * 1024];
  };
  std::unique_ptr<Scratch> scratch;
};

/// The device thread that this host thread is running.
struct RunningThread {
  WatchedCluster &cluster = *__warpcc_check_running.cluster;
  uint32_t number = WatchedCluster::numberOf(__warpcc_context.block, __warpcc_context.thread.rank);

  WatchedThread *operator->() const { return &cluster.threads[number]; }
  WatchedBlock &block() const { return cluster.blocks[number / threadsPerBlock]; }
  AccessTag stamp() const { return cluster.stampOf(number); }

  void fence(bool blockScope) const {
    cluster.order.fence(number, blockScope);
    cluster.publish();
  }
};

class GridChecker final : public cpu::GridObserver {
public:
  GridChecker(Checker &checker, cpu::Task &task) : checker(checker), task(task) {}
  ~GridChecker();

  void gridStarted(const cpu::Launch &launch, std::function<void()> inviteHelpers) override;
  void lock() override;
  void unlock() override { checker.gate.leave(); }
  void turnStarted(std::span<cpu::Block> blocks) override;
  void turnEnded(bool clusterFinished) override;

  // BarrierChecks.cpp
  void onBlockBarrier(const cpu::Block &block) override;
  void lanesMet(const cpu::Warp &warp, uint32_t members) override;
  void faulted(cpu::FaultKind kind, const std::string &report) override;

  // SpinLoops.cpp
  bool findsDeadlock(unsigned worker, cpu::Unstarted unstarted) override;

  // Accesses.cpp
  void accessed(const void *address, size_t bytes) override;

private:
  struct alignas(64) Worker {
    std::unordered_map<const cpu::Block *, WatchedCluster> residents;
    std::optional<Shadow> spareShadow;
    std::chrono::steady_clock::time_point enteredAt;
    unsigned stillRounds = 0; ///< In each, every resident has only spun.
  };

  WatchedCluster &admit(Worker &worker, std::span<cpu::Block> blocks);
  void endGrid();

  Checker &checker;
  cpu::Task &task;
  std::optional<WatchedGrid> grid;
  std::function<void()> invite;
  bool hasHelpers = false;
  std::vector<Worker> workers{cpu::workerCount()};
};

/// For an access that is aligned, and within the site's object if it has one.
void *locateAndCheck(Site &site, uintptr_t address, size_t bytes, uintptr_t base);

void reportSkippedBarrier(const RunningThread &thread);

} // namespace warpcc::check
