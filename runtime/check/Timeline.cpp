#include "runtime/check/Timeline.h"

#include "runtime/cpu/api/Cuda.h"

namespace warpcc::check {

bool WorkOrder::hasFinished(uint32_t other) const {
  const Work &earlier = timeline->work(other);
  return earlier.position < finished->of(earlier.chain) || (!earlier.call && timeline->hostSignals);
}

bool WorkOrder::isAlone() const {
  return horizon == work->start && index + 1 == timeline->workCount();
}

WorkOrder Timeline::begin(cpu::Finished &finished, std::shared_ptr<const Trace> call) {
  const uint32_t index = works.size();
  const Time start = take({index, 0}, spanLength);
  Time horizon = start;
  uint32_t home = chains.size();
  for (uint32_t chain = chains.size(); chain-- > 0;)
    if (finished.of(chain) == chains[chain].size())
      home = chain;
    else
      horizon = std::min(horizon, chains[chain][finished.of(chain)]);
  chains.resize(std::max<size_t>(chains.size(), home + 1));
  works.push_back({start, home, uint32_t(chains[home].size()), std::move(call)});
  chains[home].push_back(start);
  finished.counts.resize(chains.size());
  finished.counts[home] = chains[home].size();
  return {this, &finished, &works.back(), index, horizon};
}

Time Timeline::take(Actor actor, Time length) {
  const uint64_t count = length >> spanShift;
  const uint64_t first =
      cpu::roundUp(nextSpan.fetch_add(2 * count - 1, std::memory_order_relaxed), count);
  if (first + count >= spanCount)
    cpu::fatal("--check cannot follow so many blocks and barriers in one run: use a smaller input");
  std::fill_n(&actors[first], count, actor);
  return first << spanShift;
}

cpu::Finished Timeline::everything() const {
  cpu::Finished all;
  for (const std::vector<Time> &chain : chains)
    all.counts.push_back(chain.size());
  return all;
}

} // namespace warpcc::check
