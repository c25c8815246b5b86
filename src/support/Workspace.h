#pragma once

#include "support/Command.h"
#include "support/Spawn.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <sys/types.h>

#include <map>
#include <memory>
#include <mutex>
#include <thread>

namespace warpcc {

/// What a build leaves lying around while it runs: a private temporary directory, child processes and
/// their half-written outputs. All of it goes when the build ends, or on SIGINT, SIGTERM, SIGHUP or
/// SIGPIPE. There is one at a time, and any thread may use it.
class Workspace {
public:
  static llvm::Expected<std::unique_ptr<Workspace>> create();
  ~Workspace();

  llvm::StringRef directory() const { return temporaryDirectory; }
  /// Could `path` be some workspace's directory?
  static bool isTemporaryDirectory(llvm::StringRef path);

  /// Runs `command` to its end. A tool that exits with a failure has printed its own reason.
  llvm::Error run(const Command &command);

  /// The same, but what the tool prints goes to `printed`.
  llvm::Error capture(const Command &command, std::string &printed);

  /// Has a tool died of a fault of its own?
  bool sawCrash() const { return crashed; }

  /// Makes `path` appear whole or not at all. `-` is the standard output.
  llvm::Error write(llvm::StringRef path, llvm::StringRef contents);

private:
  explicit Workspace(std::string directory);
  llvm::Error execute(const Command &command, Streams streams);
  void cleanUpOnSignal();

  std::string temporaryDirectory;
  std::mutex mutex;
  std::map<pid_t, std::string> outputsOfChildren;
  bool crashed = false;
  std::thread signalWatcher;
};

/// The whole of a file. One that a user names needs a limit, since a pipe or device may never end.
llvm::Expected<std::string> readFile(llvm::StringRef path, size_t maxMegabytes = 1 << 20);

} // namespace warpcc
