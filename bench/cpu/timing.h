#pragma once

#include <algorithm>
#include <ctime>

namespace bench {

/// In milliseconds. Other work on the machine adds to the wall time, but hardly to the CPU time.
struct Time {
  double wall, cpu;
};

inline double readClock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return double(now.tv_sec) * 1e3 + double(now.tv_nsec) / 1e6;
}

template <class Work> Time timeOf(Work work) {
  Time start{readClock(CLOCK_MONOTONIC), readClock(CLOCK_PROCESS_CPUTIME_ID)};
  work();
  return {readClock(CLOCK_MONOTONIC) - start.wall, readClock(CLOCK_PROCESS_CPUTIME_ID) - start.cpu};
}

/// The least of up to `runs` calls that follow a first, which warms up. Slow work gets fewer.
template <class Work> Time leastTimeOf(int runs, Work work) {
  constexpr double allowance = 150;
  work();
  Time least = timeOf(work);
  for (double spent = least.cpu; --runs > 0 && spent < allowance;) {
    Time time = timeOf(work);
    least = {std::min(least.wall, time.wall), std::min(least.cpu, time.cpu)};
    spent += time.cpu;
  }
  return least;
}

} // namespace bench
