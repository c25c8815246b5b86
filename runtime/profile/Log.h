// What `warpcc profile` and the library in each profiled process tell one another.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace warpcc::profile {

/// The file to which every process appends entries.
inline constexpr const char *logVariable = "WARPCC_PROFILE_LOG";
/// The directories, separated by colons, to try for CUPTI if the dynamic loader does not find it.
inline constexpr const char *cuptiVariable = "WARPCC_PROFILE_CUPTI";
/// If set, the file to lock while this process has work on the GPU.
inline constexpr const char *lockVariable = "WARPCC_PROFILE_LOCK";

/// Some launches of one kernel. Times are in nanoseconds.
struct LaunchStatistics {
  uint64_t count = 0, total = 0, shortest = UINT64_MAX, longest = 0;
  /// These describe the longest launch.
  std::array<int32_t, 3> grid{}, block{};
  uint32_t registers = 0, sharedBytes = 0, localBytes = 0;

  void add(const LaunchStatistics &other) {
    LaunchStatistics sum = other.longest >= longest ? other : *this;
    sum.count = count + other.count;
    sum.total = total + other.total;
    sum.shortest = std::min(shortest, other.shortest);
    *this = sum;
  }
};

/// One entry of the log. `textSize` bytes follow it.
struct Entry {
  enum Kind : uint32_t {
    Started,  ///< A process began to use CUDA.
    Finished, ///< A process has logged all its launches.
    Failed,   ///< A process cannot be profiled. The text says why.
    Kernel,   ///< The text is the kernel's symbol.
    Untimed,  ///< `launches.count` launches have no time.
  };
  Kind kind;
  uint32_t textSize;
  LaunchStatistics launches;
};

} // namespace warpcc::profile
