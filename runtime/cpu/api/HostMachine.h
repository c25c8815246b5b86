// What the CPU device takes from the machine. `warpcc devices` reads it here as well.
#pragma once

#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace warpcc::cpu {

constexpr const char *deviceName = "warpcc CPU";
constexpr const char *badMemorySetting = "WARPCC_CPU_MEMORY must be a whole number of bytes";

/// WARPCC_CPU_MEMORY, or else the machine's memory. Empty if the setting is malformed.
inline std::optional<size_t> deviceMemoryBytes() {
  const char *setting = std::getenv("WARPCC_CPU_MEMORY");
  if (!setting || !*setting)
    return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  const std::string_view text = setting;
  size_t bytes = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), bytes);
  if (error != std::errc() || end != text.end())
    return std::nullopt;
  return bytes;
}

} // namespace warpcc::cpu
