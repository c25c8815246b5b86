#pragma once

#include "driver/Options.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace warpcc {

/// The sections of `--help`, in their order.
enum class OptionGroup {
  Common,
  Target,
  Numeric,
  Output,
  Source,
  Warnings,
  Link,
  DeviceLink,
  Inspect,
  Tuning,
  Driving,
  /// Accepted without effect. The help says why no result changes.
  Ignored,
  /// An error. The help is the reason.
  Unsupported,
};

/// How an option takes its value. A value follows after `=` or as the next argument.
enum class OptionShape {
  Flag,
  Value,
  /// A value that may also be joined to the short name, as in `-O3`.
  Joined,
  /// Values separated by commas; the effect happens once for each.
  List,
  JoinedList,
  /// A flag that may take a value, after `=` only.
  OptionalValue,
};

/// One option. The parser, `--help` and the reference all come from these.
struct Option {
  /// Without their dashes: nvcc writes `--output-file` and `-o`.
  llvm::StringRef longName, shortName;
  OptionShape shape;
  llvm::StringRef valueName;
  OptionGroup group;
  llvm::StringRef help;
  llvm::Error (*apply)(Options &options, llvm::StringRef value) = nullptr;
  /// It concerns the whole build, so a command that compiles one source does not repeat it.
  bool wholeBuild = false;
};

llvm::ArrayRef<Option> optionTable();

/// The parser itself follows this option's value.
constexpr llvm::StringLiteral optionsFileOption = "options-file";

} // namespace warpcc
