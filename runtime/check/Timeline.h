// The order among launches, copies and the host's own accesses.
//
// Each goes at the end of a chain whose work is all promised to have finished before it, so there
// are only as many chains as there was ever work that could overlap.
//
// Moments are handed out in rising order, a span at a time. A table says whose each span is, so a
// stamp needs no bits for that, and one comparison tells most stamps of finished work.
#pragma once

#include "runtime/check/Shadow.h"
#include "runtime/check/Trace.h"
#include "runtime/cpu/Observer.h"

#include <atomic>
#include <deque>

namespace warpcc::check {

/// A stamp of thread 0 with nothing but its moment.
using Time = AccessTag;

constexpr unsigned spanShift = momentShift + 12;
constexpr Time spanLength = Time{1} << spanShift;

/// A piece of work and, if it is a grid, the rank of one of its clusters.
struct Actor {
  uint32_t work, cluster;
  bool operator==(const Actor &) const = default;
};

struct Work {
  Time start;
  uint32_t chain, position;
  std::shared_ptr<const Trace> call; ///< Null for host code.
  const char *kernel = nullptr;      ///< Mangled.
  cpu::Dim3 grid, block, cluster;
  uint32_t threadNumbers = 1; ///< A power of two: a cluster's times are so many moments apart.

  uint32_t threadOf(AccessTag stamp) const { return stamp >> momentShift & (threadNumbers - 1); }
};

class Timeline;

/// What running work knows of other work.
struct WorkOrder {
  Timeline *timeline;
  const cpu::Finished *finished;
  Work *work;
  uint32_t index;
  Time horizon; ///< All that came before has finished.

  /// The work itself counts as finished.
  bool hasFinished(uint32_t other) const;
  /// All earlier work has finished, and no later work has begun.
  bool isAlone() const;
};

class Timeline {
public:
  /// Adds the new work to `finished`, which must outlive the result.
  WorkOrder begin(cpu::Finished &finished, std::shared_ptr<const Trace> call);

  /// Returns the start of whole spans, a multiple of their `length`. Any host thread may ask.
  Time take(Actor actor, Time length);
  Actor actorOf(AccessTag stamp) const { return actors[stamp >> spanShift]; }
  const Work &work(uint32_t index) const { return works[index]; }
  const Work &workOf(AccessTag stamp) const { return works[actorOf(stamp).work]; }
  size_t workCount() const { return works.size(); }
  cpu::Finished everything() const;

  /// The program makes the host and a running kernel wait for each other through memory, which
  /// the checker cannot follow.
  bool hostSignals = false;

private:
  static constexpr uint64_t spanCount = uint64_t{1} << (64 - spanShift);

  std::deque<Work> works;
  std::vector<std::vector<Time>> chains; ///< The start of each work.
  Zeros<Actor> actors = zeros<Actor>(spanCount, Use::Sparse);
  alignas(64) std::atomic<uint64_t> nextSpan = 1;
};

} // namespace warpcc::check
