#include "support/Spawn.h"

#include "support/Error.h"

#include <llvm/Support/Errno.h>

#include <spawn.h>
#include <sys/wait.h>

namespace warpcc {

std::vector<char *> argvOf(llvm::ArrayRef<std::string> words) {
  std::vector<char *> argv(words.size() + 1);
  llvm::transform(words, argv.begin(), [](auto &word) { return const_cast<char *>(word.data()); });
  return argv;
}

llvm::Expected<pid_t> spawn(const Command &command, Streams streams, const std::string &directory) {
  std::vector<char *> environment, argv = argvOf(command.argv);
  for (char **variable = environ; *variable; ++variable)
    environment.push_back(*variable);
  std::string tunables = "GLIBC_TUNABLES=" + command.tunables;
  if (!command.tunables.empty() && !getenv("GLIBC_TUNABLES"))
    environment.push_back(tunables.data());
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!directory.empty())
    posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  for (auto [own, wanted] : llvm::zip(ownStreams, streams))
    if (wanted != own)
      posix_spawn_file_actions_adddup2(&actions, wanted, own);
  pid_t child = 0;
  int failure = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure)
    return userError("cannot run '{0}': {1}", argv[0], llvm::sys::StrError(failure));
  return child;
}

int waitFor(pid_t child) {
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  return status;
}

} // namespace warpcc
