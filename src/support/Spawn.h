// Child processes. LLVM's own cannot be given descriptors or a directory, and its wait hides signals and
// the statuses 126 and 127.
#pragma once

#include "support/Command.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <unistd.h>

#include <array>
#include <string>
#include <vector>

namespace warpcc {

/// The form that `exec` takes. It points into `words`.
std::vector<char *> argvOf(llvm::ArrayRef<std::string> words);

/// The descriptors that become a child's standard input, output and error.
using Streams = std::array<int, 3>;
constexpr Streams ownStreams = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};

/// Starts a program, in `directory` if that is not empty.
llvm::Expected<pid_t> spawn(const Command &command, Streams streams = ownStreams,
                            const std::string &directory = "");

/// Returns the status of `waitpid`, which is 0 for success.
int waitFor(pid_t child);

} // namespace warpcc
