// What the lanes of a warp do together: exchanges with an explicit mask, and reconvergence.
//
// PTX defines an exchange only among the lanes of its mask. But a converged warp executes one
// instruction whatever the mask says, and programs count on that:
//
//   upper = __shfl_up_sync(0x0000ffff, value, 16);   // All 32 lanes call it, and all get a value.
//
// So an exchange among part of a warp is held back until the other lanes have come as far as they
// can. Those that are then in the same instruction can be read, and get a result.
#include "runtime/cpu/engine/Cluster.h"

#include <algorithm>
#include <functional>

namespace warpcc::cpu {

/// How often polling lanes may go first before those that wait for them to catch up go on anyway.
/// A GPU does the same, so that a lane that holds a lock gets to release it.
constexpr unsigned overtakeLimit = 64;

template <class T, class Combine>
static T reduce(const Warp &warp, LaneMask members, Combine combine) {
  T total = warp.lanes[std::countr_zero(members)].value;
  for (unsigned lane : Lanes{members & (members - 1)})
    total = combine(total, T(warp.lanes[lane].value));
  return total;
}

template <class Test> static LaneMask lanesWhere(const Warp &warp, LaneMask among, Test test) {
  LaneMask found = 0;
  for (unsigned lane : Lanes{among})
    found |= LaneMask{test(warp.lanes[lane])} << lane;
  return found;
}

static uint32_t commonResult(WarpOp op, const Warp &warp, LaneMask members) {
  switch (op) {
  case WarpOp::Ballot:
    return lanesWhere(warp, members, [](const Thread &lane) { return lane.value != 0; });
  case WarpOp::Add:
    return reduce<uint32_t>(warp, members, std::plus());
  case WarpOp::And:
    return reduce<uint32_t>(warp, members, std::bit_and());
  case WarpOp::Or:
    return reduce<uint32_t>(warp, members, std::bit_or());
  case WarpOp::Xor:
    return reduce<uint32_t>(warp, members, std::bit_xor());
  case WarpOp::SignedMin:
    return reduce<int32_t>(warp, members, std::ranges::min);
  case WarpOp::SignedMax:
    return reduce<int32_t>(warp, members, std::ranges::max);
  case WarpOp::UnsignedMin:
    return reduce<uint32_t>(warp, members, std::ranges::min);
  case WarpOp::UnsignedMax:
    return reduce<uint32_t>(warp, members, std::ranges::max);
  default:
    return members;
  }
}

/// The lanes of `among` that wait in the same instruction as `self`, as far as its line tells.
static LaneMask lanesBeside(const Warp &warp, LaneMask among, const Thread &self) {
  return lanesWhere(warp, among, [&](const Thread &lane) {
    return lane.op == self.op && lane.site == self.site;
  });
}

/// Gives each of `receivers` what comes of the values of `members`.
static void deliver(Warp &warp, LaneMask receivers, LaneMask members) {
  auto op = WarpOp(warp.lanes[std::countr_zero(receivers)].op);
  if (op == WarpOp::Multiply)
    multiplyMatrices(warp);
  uint32_t common = commonResult(op, warp, members);
  for (unsigned lane : Lanes{receivers}) {
    Thread &self = warp.lanes[lane];
    if (op == WarpOp::Shuffle) {
      LaneMask source = 1U << self.argument;
      bool isThere = members & source || lanesBeside(warp, warp.exchanging & source, self);
      self.result = isThere ? warp.lanes[self.argument].value : 0;
    } else if (op == WarpOp::Match) {
      self.result =
          lanesWhere(warp, members, [&](const Thread &other) { return other.value == self.value; });
    } else {
      self.result = common;
    }
  }
}

static void release(Warp &warp, LaneMask lanes) {
  warp.exchanging &= ~lanes;
  warp.ready |= lanes;
}

void Cluster::completeIfAllArrived(Warp &warp, const Thread &waiter) {
  LaneMask members = waiter.mask & warp.live;
  if ((warp.exchanging & ~warp.assembled & members) != members || !(members & waiter.bit()))
    return;
  // Some of them may still be in an earlier exchange, with other partners.
  if (members != lanesWhere(warp, members, [&](const Thread &lane) {
        return lane.op == waiter.op && (lane.mask & warp.live) == members;
      }))
    return;
  if (owner->observer())
    owner->observer()->lanesMet(warp, members);
  if (members != warp.live) {
    warp.assembled |= members;
    return;
  }
  deliver(warp, members, members);
  release(warp, members);
}

/// Called when no lane can run. Lanes outside their own mask go on with those that it names, or
/// without them once they cannot come.
void Cluster::completePartialExchanges(Warp &warp) {
  LaneMask done = warp.assembled;
  for (LaneMask left = warp.assembled; left;) {
    LaneMask members = warp.lanes[std::countr_zero(left)].mask & warp.live;
    deliver(warp, members, members);
    left &= ~members;
  }
  bool mayComeYet = warp.assembled || (warp.converging && warp.overtakes < overtakeLimit);
  for (unsigned lane : Lanes{warp.exchanging & ~warp.assembled}) {
    const Thread &self = warp.lanes[lane];
    if (self.mask & self.bit() ||
        (mayComeYet && !lanesBeside(warp, warp.assembled & self.mask, self)))
      continue;
    LaneMask members = lanesBeside(warp, warp.exchanging & self.mask, self);
    deliver(warp, self.bit(), members || WarpOp(self.op) == WarpOp::Ballot ? members : self.bit());
    done |= self.bit();
  }
  warp.assembled = 0;
  release(warp, done);
}

uint64_t Cluster::exchange(WarpOp op, LaneMask mask, uint64_t value, uint32_t argument,
                           const char *site) {
  Thread &self = *thread;
  self.op = uint32_t(op);
  self.mask = mask;
  self.value = value;
  self.argument = argument;
  self.site = site;
  warp->exchanging |= self.bit();
  completeIfAllArrived(*warp, self);
  suspend();
  return self.result;
}

LaneMask Cluster::converge(uint64_t position, bool polling) {
  Thread &self = *thread;
  self.value = position;
  self.argument = polling;
  warp->converging |= self.bit();
  suspend();
  return self.result;
}

/// Called when no lane can run. Lets the lanes that are furthest behind go on, and says whether
/// they are polling.
bool Cluster::releaseConverged(Warp &warp) {
  bool polling = false;
  do {
    uint64_t earliest = reduce<uint64_t>(warp, warp.converging, std::ranges::min);
    LaneMask group = lanesWhere(warp, warp.converging,
                                [&](const Thread &lane) { return lane.value == earliest; });
    for (unsigned lane : Lanes{group}) {
      warp.lanes[lane].result = group;
      polling |= warp.lanes[lane].argument != 0;
    }
    warp.converging &= ~group;
    warp.ready |= group;
  } while (warp.converging && polling && warp.overtakes >= overtakeLimit);

  if (polling && warp.converging)
    ++warp.overtakes;
  else if (warp.lanes[std::countr_zero(warp.ready)].result == warp.live)
    warp.overtakes = 0;
  return polling;
}

} // namespace warpcc::cpu

using namespace warpcc::cpu;

uint64_t __warpcc_warp(WarpOp op, uint32_t mask, uint64_t value, uint32_t argument,
                       const char *site) {
  return Cluster::running()->exchange(op, mask, value, argument, site);
}

uint32_t __warpcc_converge(uint64_t position, uint32_t polling) {
  return Cluster::running()->converge(position, polling);
}
