// Places in the program, and their source lines.
#pragma once

#include "runtime/check/Sites.h"

#include <set>
#include <string>
#include <vector>

struct backtrace_state;

namespace warpcc::check {

/// A call stack, kept in the form that is cheapest to take.
struct Trace {
  const Frame *frame = nullptr;
  std::vector<void *> returnAddresses; ///< Of host code.

  static Trace ofHost();
  uint64_t hash() const;
};

struct SourceLine {
  std::string function, file;
  unsigned line;

  /// "file:line", from the working directory if the file is below it.
  std::string place() const;
};

struct Stack {
  std::vector<SourceLine> lines; ///< The user's own, innermost first.
  std::string call;              ///< The CUDA function that they were in, if any.

  /// A line for each frame, and the source text of the first.
  std::string format() const;
};

class Symbolizer {
public:
  /// Takes directories, one to a line.
  void addSystemDirectories(const std::string &directories);
  bool isUsers(const char *file) const;

  /// Reads debug information, which needs more stack than a device thread has.
  Stack resolve(const Trace &trace);

private:
  void addLine(Stack &stack, const char *function, const char *file, unsigned line) const;

  std::set<std::string> systemDirectories{"/usr/include/", "/usr/lib/"};
  backtrace_state *debugInfo = nullptr;
};

/// The path from the working directory if the file is below it, or else as it is.
std::string shortPath(const std::string &file);

} // namespace warpcc::check
