// The order among the threads of one grid.
//
// Vector clocks over a million threads are out of the question. Instead a cluster has one clock,
// which ticks whenever any of its threads synchronise, and each access notes the time.
//
//  - A barrier or a warp's collective orders all that its threads did before its time.
//  - A grid's fences are numbered. Each publishes all that is ordered before it. A strong write
//    after it leaves its number at that address. A thread that reads it there comes after whatever
//    was published up to that number, within the scope of the fence.
//
// The second rule also lets in what was published through other addresses. That can hide a race,
// but never invents one, and it keeps what a thread knows down to two numbers.
#pragma once

#include "runtime/check/Timeline.h"
#include "runtime/cpu/Primitives.h"

#include <array>
#include <unordered_map>

namespace warpcc::check {

using FenceNumber = uint64_t;

/// How far a thread has caught up with what others have published.
struct AcquireClock {
  FenceNumber cluster = 0, device = 0;
  bool otherGrids = false; ///< It has had a signal from a grid that runs beside its own.

  void join(const AcquireClock &other) {
    *this = {std::max(cluster, other.cluster), std::max(device, other.device),
             otherGrids || other.otherGrids};
  }
};

/// What the fences of one cluster have published.
class ReleaseLog {
public:
  /// A unit is one thread, or all of a warp or of a block: its first thread, and how many.
  void add(uint32_t thread, uint32_t unitSize, Time before, FenceNumber fence);
  bool include(uint32_t thread, AccessTag access, FenceNumber lastFence) const;

  FenceNumber lastDeviceFence = 0;

private:
  struct Entry {
    Time before;
    FenceNumber fence;
  };
  std::unordered_map<uint32_t, std::vector<Entry>> byUnit;
};

/// What strong writes have left in global memory for other clusters, by address.
struct DeviceSignal {
  uint32_t sender; ///< A work.
  AcquireClock sent;
};
using DeviceSignals = std::unordered_map<uintptr_t, DeviceSignal>;

/// Only fences of device scope change the maps, and a grid that has any runs on one host thread.
struct GridOrder {
  WorkOrder outside;
  DeviceSignals &signals;
  std::unordered_map<uint32_t, std::shared_ptr<const ReleaseLog>> published; ///< By cluster.
  alignas(64) std::atomic<FenceNumber> fences = 0;
};

class ClusterOrder {
public:
  ClusterOrder(GridOrder &grid, uint32_t rank, uint32_t threadCount);

  /// Is an access of this grid, or of unfinished work, ordered before what the thread does next?
  bool precedes(AccessTag access, uint32_t thread) const;
  Time onBlockBarrier(uint32_t thread) const { return blocksMet[thread / threadsPerBlock]; }

  /// Each of these takes the first thread of its block or warp.
  void meetBlock(uint32_t first);
  void meetLanes(uint32_t first, uint32_t members);

  void fence(uint32_t thread, bool blockScope);
  void send(uint32_t thread, uintptr_t address, bool blockScope);
  void receive(uint32_t thread, uintptr_t address);

  GridOrder &grid;
  const Actor actor;
  const Time tickLength, start;
  Time now = start;

private:
  struct WarpMeetings {
    using LaneTimes = std::array<Time, cpu::lanesPerWarp>;
    Time all = 0;
    /// When each lane last met each other. Empty until only some lanes meet.
    std::vector<LaneTimes> lanes;
  };
  struct Signalling {
    AcquireClock known;
    AcquireClock fenced; ///< What a strong write passes on.
    bool hasDeviceFence = false;
  };

  Time takeTimes() const;
  Time tick();
  bool haveMet(uint32_t thread, uint32_t other, AccessTag access) const;
  Signalling &signallingOf(uint32_t thread);
  void shareKnowledge(uint32_t first, uint32_t count, uint32_t laneMask);

  uint32_t threadCount;
  std::vector<Time> blocksMet;
  std::vector<WarpMeetings> warpsMet;
  std::vector<Signalling> threads; ///< Empty until one makes a fence or gets a signal.
  bool hasKnowledge = false;       ///< Some thread has, so meetings have to pass it on.
  std::shared_ptr<ReleaseLog> published;
  std::unordered_map<uintptr_t, AcquireClock> signals;
};

} // namespace warpcc::check
