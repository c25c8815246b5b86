// LLVM's jobserver client prints a warning where make has kept its pipe from a recipe, which is the
// usual case before make 4.4.
#include "support/JobserverTokens.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>

#include <fcntl.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace warpcc {

/// `address` is `fifo:PATH`, or the descriptors of a pipe's two ends, which may have been closed and
/// used again for something else.
static int openJobserver(llvm::StringRef address) {
  auto [reading, writing] = address.split(',');
  std::string path =
      address.consume_front("fifo:") ? address.str() : ("/proc/self/fd/" + reading).str();
  if (fs::get_file_type(path) != fs::file_type::fifo_file ||
      (!writing.empty() && !fs::equivalent(path, "/proc/self/fd/" + writing)))
    return -1;
  // Opened anew, it can be non-blocking without becoming so for make.
  return open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

JobserverTokens::JobserverTokens(unsigned wanted) {
  wanted = std::min(wanted, std::max(llvm::hardware_concurrency().compute_thread_count(), 2U) - 2);
  std::string flags = llvm::sys::Process::GetEnv("MAKEFLAGS").value_or("");
  llvm::StringRef address =
      llvm::StringRef(flags).rsplit("--jobserver-auth=").second.split(' ').first;
  if (address.empty()) {
    granted = wanted;
    return;
  }
  jobserver = openJobserver(address);
  tokens.resize(wanted);
  granted = std::max<ssize_t>(read(jobserver, tokens.data(), wanted), 0);
}

JobserverTokens::~JobserverTokens() {
  if (jobserver < 0)
    return;
  std::ignore = write(jobserver, tokens.data(), granted);
  close(jobserver);
}

} // namespace warpcc
