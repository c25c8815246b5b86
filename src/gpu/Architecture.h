#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace warpcc {

/// 90 is PTX 9.0.
constexpr unsigned newestPtxOfLlvm = 90;

/// A GPU generation, such as 90 or 90a. `sm_90` names its machine code and `compute_90` its PTX.
struct Architecture {
  unsigned number = 0;
  /// "a" adds the features of that chip alone, "f" those of its family.
  std::string suffix;

  /// Takes either spelling.
  static std::optional<Architecture> parse(llvm::StringRef name) {
    Architecture result;
    if (!(name.consume_front("sm_") || name.consume_front("compute_")) ||
        name.consumeInteger(10, result.number) || !(name.empty() || name == "a" || name == "f"))
      return std::nullopt;
    result.suffix = name;
    return result;
  }

  std::string str() const { return std::to_string(number) + suffix; }
  std::string sm() const { return "sm_" + str(); }
  std::string compute() const { return "compute_" + str(); }
  auto operator<=>(const Architecture &) const = default;
};

} // namespace warpcc
