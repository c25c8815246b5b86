#include "runtime/check/HappensBefore.h"

#include "runtime/cpu/engine/Cluster.h"

namespace warpcc::check {

using cpu::lanesPerWarp;

/// Later fences of a unit count as its last of these, which keeps a spinning thread's list short.
constexpr size_t maxPublications = 64;

static uint32_t unitOf(uint32_t thread, uint32_t size) { return (thread & -size) | size << 16U; }

void ReleaseLog::add(uint32_t thread, uint32_t unitSize, Time before, FenceNumber fence) {
  std::vector<Entry> &entries = byUnit[unitOf(thread, unitSize)];
  if (!entries.empty() && entries.back().before >= before)
    return;
  if (entries.size() == maxPublications)
    entries.back().before = before;
  else
    entries.push_back({before, fence});
}

bool ReleaseLog::include(uint32_t thread, AccessTag access, FenceNumber lastFence) const {
  for (uint32_t size : {threadsPerBlock, lanesPerWarp, 1U})
    if (auto unit = byUnit.find(unitOf(thread, size)); unit != byUnit.end())
      if (auto entry = std::ranges::upper_bound(unit->second, access, {}, &Entry::before);
          entry != unit->second.end() && entry->fence <= lastFence)
        return true;
  return false;
}

ClusterOrder::ClusterOrder(GridOrder &grid, uint32_t rank, uint32_t threadCount)
    : grid(grid), actor{grid.outside.index, rank},
      tickLength(Time{grid.outside.work->threadNumbers} << momentShift), start(takeTimes()),
      threadCount(threadCount), blocksMet((threadCount - 1) / threadsPerBlock + 1, start),
      warpsMet((threadCount - 1) / lanesPerWarp + 1) {}

Time ClusterOrder::takeTimes() const {
  return grid.outside.timeline->take(actor, std::max(tickLength, spanLength));
}

Time ClusterOrder::tick() {
  now += tickLength;
  return now % spanLength ? now : now = takeTimes();
}

bool ClusterOrder::haveMet(uint32_t thread, uint32_t other, AccessTag access) const {
  const uint32_t apart = thread ^ other;
  if (apart == 0 || (apart < threadsPerBlock && access < onBlockBarrier(thread)))
    return true;
  const auto &[all, lanes] = warpsMet[thread / lanesPerWarp];
  return apart < lanesPerWarp &&
         (access < all ||
          (!lanes.empty() && access < lanes[thread % lanesPerWarp][other % lanesPerWarp]));
}

bool ClusterOrder::precedes(AccessTag access, uint32_t thread) const {
  const Actor other = grid.outside.timeline->actorOf(access);
  const uint32_t otherThread = grid.outside.work->threadOf(access);
  if (other == actor && haveMet(thread, otherThread, access))
    return true;
  if (other.work != actor.work)
    return hasKnowledge && threads[thread].known.otherGrids;
  if (!hasKnowledge)
    return false;
  const AcquireClock &known = threads[thread].known;
  const ReleaseLog *theirs = other == actor ? published.get() : nullptr;
  if (auto found = grid.published.find(other.cluster); found != grid.published.end())
    theirs = found->second.get();
  return theirs && theirs->include(otherThread, access,
                                   std::max(other == actor ? known.cluster : 0,
                                            std::min(known.device, theirs->lastDeviceFence)));
}

/// The threads that have met each know what any of them knew.
void ClusterOrder::shareKnowledge(uint32_t first, uint32_t count, uint32_t laneMask) {
  if (!hasKnowledge)
    return;
  auto forEachMember = [&](auto visit) {
    for (uint32_t thread = first; thread < std::min(first + count, threadCount); ++thread)
      if (laneMask >> thread % lanesPerWarp & 1)
        visit(threads[thread].known);
  };
  AcquireClock joined;
  forEachMember([&](const AcquireClock &known) { joined.join(known); });
  forEachMember([&](AcquireClock &known) { known = joined; });
}

void ClusterOrder::meetBlock(uint32_t first) {
  blocksMet[first / threadsPerBlock] = tick();
  shareKnowledge(first, threadsPerBlock, ~0U);
}

void ClusterOrder::meetLanes(uint32_t first, uint32_t members) {
  shareKnowledge(first, lanesPerWarp, members);
  auto &[all, lanes] = warpsMet[first / lanesPerWarp];
  tick();
  if (members == ~0U) {
    all = now;
    return;
  }
  lanes.resize(lanesPerWarp);
  WarpMeetings::LaneTimes joined{};
  for (unsigned lane : cpu::Lanes{members})
    std::ranges::transform(joined, lanes[lane], joined.begin(), std::ranges::max);
  for (unsigned lane : cpu::Lanes{members})
    joined[lane] = now;
  for (unsigned lane : cpu::Lanes{members})
    lanes[lane] = joined;
}

ClusterOrder::Signalling &ClusterOrder::signallingOf(uint32_t thread) {
  threads.resize(threadCount);
  return threads[thread];
}

void ClusterOrder::fence(uint32_t thread, bool blockScope) {
  const FenceNumber number = ++grid.fences;
  if (!published)
    published = std::make_shared<ReleaseLog>();
  auto publish = [&](uint32_t member, uint32_t unitSize, Time before) {
    if (before > start)
      published->add(member, unitSize, before, number);
  };
  const auto &[all, lanes] = warpsMet[thread / lanesPerWarp];
  publish(thread, 1, tick());
  publish(thread, lanesPerWarp, all);
  publish(thread, threadsPerBlock, onBlockBarrier(thread));
  if (!lanes.empty())
    for (uint32_t other = thread & -lanesPerWarp; Time met : lanes[thread % lanesPerWarp])
      publish(other++, 1, met);

  auto &[known, fenced, hasDeviceFence] = signallingOf(thread);
  fenced.join(known);
  fenced.cluster = number;
  if (!blockScope) {
    fenced.device = published->lastDeviceFence = number;
    hasDeviceFence = true;
    grid.published.try_emplace(actor.cluster, published);
  }
}

void ClusterOrder::send(uint32_t thread, uintptr_t address, bool blockScope) {
  if (threads.empty())
    return;
  const auto &[known, fenced, hasDeviceFence] = threads[thread];
  if (fenced.cluster)
    signals[address].join(fenced);
  if (!hasDeviceFence || blockScope)
    return;
  auto &[sender, sent] = grid.signals.try_emplace(address, actor.work).first->second;
  if (sender != actor.work)
    sent = {.otherGrids = !grid.outside.hasFinished(sender)};
  sender = actor.work;
  sent.join({0, fenced.device, fenced.otherGrids});
}

void ClusterOrder::receive(uint32_t thread, uintptr_t address) {
  auto learn = [&](const AcquireClock &news) -> AcquireClock & {
    hasKnowledge = true;
    AcquireClock &known = signallingOf(thread).known;
    known.join(news);
    return known;
  };
  if (auto signal = signals.find(address); signal != signals.end())
    learn(signal->second);
  if (auto signal = grid.signals.find(address); signal != grid.signals.end()) {
    const auto &[sender, sent] = signal->second;
    AcquireClock &known =
        learn(sender == actor.work ? sent
                                   : AcquireClock{.otherGrids = !grid.outside.hasFinished(sender)});
    // The other grid may be passing on anything that this one has published.
    if (known.otherGrids)
      known.device = grid.fences;
  }
}

} // namespace warpcc::check
