// Phrases that reports on the CPU and on a GPU share.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <string>

namespace warpcc::check {

/// "1 byte", "2 bytes".
inline std::string counted(uint64_t count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

inline std::string hex(uint64_t value) {
  std::array<char, 20> text;
  std::snprintf(text.data(), text.size(), "0x%lx", value);
  return text.data();
}

inline std::string memoryShortage(uint64_t wanted, uint64_t free, uint64_t total) {
  constexpr uint64_t mebibyte = 1U << 20U;
  auto amount = [](uint64_t bytes, bool roundsUp) {
    return bytes < mebibyte
               ? counted(bytes, "byte")
               : std::to_string(bytes / mebibyte + (roundsUp && bytes % mebibyte)) + " MiB";
  };
  return "asked for " + amount(wanted, true) + ", " + amount(free, false) + " free of " +
         amount(total, false);
}

struct LaunchShape {
  std::array<uint64_t, 3> grid, block;
  uint64_t threadsPerBlock, dynamicSharedBytes;
};

/// What is wrong with a launch, or nothing.
inline std::string describeInvalidLaunch(const LaunchShape &given, const LaunchShape &limits) {
  auto over = [](const std::string &what, uint64_t limit) {
    return what + ", the limit is " + std::to_string(limit);
  };
  if (given.threadsPerBlock > limits.threadsPerBlock)
    return over(counted(given.threadsPerBlock, "thread") + " per block", limits.threadsPerBlock);
  for (auto [name, size] :
       {std::pair{"gridDim.", &LaunchShape::grid}, {"blockDim.", &LaunchShape::block}})
    for (unsigned axis = 0; axis < 3; ++axis) {
      const uint64_t value = (given.*size)[axis], limit = (limits.*size)[axis];
      if (value != 0 && value <= limit)
        continue;
      const std::string what = name + std::string(1, "xyz"[axis]) + " is " + std::to_string(value);
      return value ? over(what, limit) : what + ", and must be at least 1";
    }
  if (given.dynamicSharedBytes > limits.dynamicSharedBytes)
    return over(counted(given.dynamicSharedBytes, "byte") + " of dynamic shared memory",
                limits.dynamicSharedBytes);
  return "";
}

} // namespace warpcc::check
