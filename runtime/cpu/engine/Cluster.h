// The reference engine: a fiber for each device thread, switched only inside a primitive.
//
// A cluster (one block, unless the launch says otherwise) lives on one host thread, so its threads
// need no locks among themselves. A thread that finishes hands its fiber to the next one, and a
// kernel that never waits runs its whole block on one stack with no switch.
#pragma once

#include "runtime/cpu/engine/Fiber.h"
#include "runtime/cpu/engine/Grid.h"
#include "runtime/cpu/engine/Memory.h"

#include <array>
#include <bit>
#include <span>

namespace warpcc::cpu {

using LaneMask = uint32_t;

/// Lets `for (unsigned lane : Lanes{mask})` visit the set bits, lowest first.
struct Lanes {
  LaneMask mask;
  Lanes begin() const { return *this; }
  Lanes end() const { return {0}; }
  unsigned operator*() const { return std::countr_zero(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const Lanes &) const = default;
};

struct Thread {
  ThreadContext context;
  Fiber fiber; ///< Empty until the thread first waits.

  // What it waits for. The meaning of the fields depends on the warp's mask that holds the thread.
  uint32_t op, mask, argument;
  uint32_t clusterPhase; ///< Of its last arrival at the cluster's barrier.
  uint64_t value;
  const char *site;
  uint64_t result;

  int lastError; ///< Of the runtime API's calls in device code.

  LaneMask bit() const { return 1U << context.rank % lanesPerWarp; }
};

struct Block;

/// Every live lane but the running one is in exactly one of the masks that follow `live`.
struct Warp {
  Block *block;
  LaneMask live, ready, converging, exchanging, atBarrier, inBarrier, atClusterBarrier;
  LaneMask assembled; ///< Those of `exchanging` whose partners have all arrived.
  unsigned overtakes; ///< How often polling lanes have gone ahead of waiting ones.
  std::array<Thread, lanesPerWarp> lanes;
};

struct Barrier {
  uint32_t arrivedWarps, expectedWarps;
  uint32_t waitingWarps; ///< A mask.
  uint32_t voters, votes;
};

struct Block {
  BlockContext context;
  std::span<Warp> warps;
  uint32_t liveWarps;
  uint32_t barriersInUse; ///< A mask.
  std::array<Barrier, barriersPerBlock> barriers;
};

class Cluster {
public:
  enum class Outcome { Finished, Polling, Faulted };

  explicit Cluster(StackPool &stacks) : stacks(stacks) {}

  /// Gets ready for one of the grid's clusters. Fails if memory has run out.
  bool start(Grid &grid, Dim3 index, unsigned worker);

  /// After `start`: takes the place and the shared memory of a block that SIMD groups have run so far.
  void standInFor(const BlockContext &block) { blocks[0].context = block; }

  /// Runs threads until all have exited, or they have polled for a while.
  Outcome run();

  /// Counts exits and completed barriers.
  uint64_t progress() const { return events; }

  /// The cluster whose thread is running on this host thread, if any.
  static Cluster *running() { return active; }

  // For the running thread.
  uint32_t barrier(BarrierOp op, uint32_t id, uint32_t count, bool predicate, const char *site);
  void arriveAtClusterBarrier();
  void waitAtClusterBarrier(const char *site);
  uint64_t exchange(WarpOp op, LaneMask mask, uint64_t value, uint32_t argument, const char *site);
  LaneMask converge(uint64_t position, bool polling);
  /// Polls, and lets other clusters run at once.
  void endTurn(bool progressed);
  [[noreturn]] void exitThread();
  [[noreturn]] void abandon(FaultKind kind);
  int &threadError() { return thread->lastError; }
  Grid &grid() const { return *owner; }

private:
  // Cluster.cpp
  void layOutThreads(Dim3 blockDim, size_t blockCount);
  Outcome runTimeSlice();
  Thread *pickNext();
  Thread *pickFromAnyWarp();
  void makeCurrent(Thread &next);
  void switchTo(Thread *next, Fiber &saved);
  void suspend();
  void retireThread();
  [[noreturn]] void leaveFiber(Thread *next);
  static void fiberMain(Fiber::Transfer);

  // Barriers.cpp
  void arriveIfWarpIsAtBarrier(Warp &arriving);
  void releaseIfComplete(Block &block, uint32_t id);
  void releaseClusterBarrierIfComplete();

  // Collectives.cpp
  void completeIfAllArrived(Warp &warp, const Thread &waiter);
  static void completePartialExchanges(Warp &warp);
  static bool releaseConverged(Warp &warp);

  // Faults.cpp
  std::string describeDeadlock() const;

  [[gnu::tls_model("initial-exec")]] static constinit thread_local Cluster *active;

  StackPool &stacks;
  Grid *owner = nullptr;
  std::unique_ptr<Mapping> sharedWindow;
  std::vector<Block> blocks;
  std::vector<Warp> warps;
  Dim3 laidOutFor{0, 0, 0};

  Warp *warp = nullptr; ///< The running thread's, and where the search for the next one starts.
  Thread *thread = nullptr;
  const Block *publishedBlock = nullptr;
  Fiber worker, finishedFiber;
  uint32_t liveThreads = 0;
  uint32_t clusterArrivals = 0, clusterPhase = 0;
  unsigned pollsLeft = 0;
  uint64_t events = 0;
};

/// Computes D = A * B + C for a warp whose lanes have each passed their registers as `value`.
void multiplyMatrices(Warp &warp);

/// Turns the signals that bad device code raises into faults of its grid.
void installFaultHandlers();

} // namespace warpcc::cpu
