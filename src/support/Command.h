#pragma once

#include <string>
#include <vector>

namespace warpcc {

/// A program and its arguments. They reach it as they are, never through a shell.
struct Command {
  std::vector<std::string> argv;
  /// The file that it writes, if any; an interrupted build removes it.
  std::string output;
  /// Its GLIBC_TUNABLES, unless the user has set those. They change only its speed and its memory.
  std::string tunables;

  /// The command as a shell would need it typed.
  std::string str() const;
};

} // namespace warpcc
