#include "support/Workspace.h"

#include "support/Error.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <fcntl.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace fs = llvm::sys::fs;

namespace warpcc {

// A handler can do next to nothing safely, so it only wakes the thread that cleans up.
static sem_t wakeWatcher;
static volatile std::sig_atomic_t caughtSignal;

static void onSignal(int number) {
  caughtSignal = number;
  sem_post(&wakeWatcher);
}

static void handleInterrupts(void (*handler)(int)) {
  for (int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    if (std::signal(number, handler) == SIG_IGN) // As under nohup.
      std::signal(number, SIG_IGN);
}

static std::string temporaryParent() {
  llvm::SmallString<128> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  return parent.empty() ? "/tmp" : std::string(parent);
}

bool Workspace::isTemporaryDirectory(llvm::StringRef path) {
  return path.consume_front(temporaryParent() + "/warpcc-") && path.size() == 6 &&
         !path.contains('/');
}

llvm::Expected<std::unique_ptr<Workspace>> Workspace::create() {
  std::string parent = temporaryParent(), directory = parent + "/warpcc-XXXXXX";
  if (!mkdtemp(directory.data()))
    return userError("cannot make a temporary directory in '{0}': {1}; set TMPDIR to another place",
                     parent, std::strerror(errno));
  return std::unique_ptr<Workspace>(new Workspace(directory));
}

Workspace::Workspace(std::string directory) : temporaryDirectory(std::move(directory)) {
  sem_init(&wakeWatcher, 0, 0);
  handleInterrupts(onSignal);
  signalWatcher = std::thread([this] { cleanUpOnSignal(); });
}

Workspace::~Workspace() {
  sem_post(&wakeWatcher);
  signalWatcher.join();
}

void Workspace::cleanUpOnSignal() {
  while (sem_wait(&wakeWatcher) != 0) {
  }
  // With the lock held, no thread starts another tool or writes another file.
  std::lock_guard lock(mutex);
  for (const auto &[child, output] : outputsOfChildren) {
    kill(child, SIGTERM);
    waitFor(child);
    if (fs::is_regular_file(output))
      unlink(output.c_str());
  }
  std::ignore = fs::remove_directories(temporaryDirectory);
  handleInterrupts(SIG_DFL);
  if (caughtSignal)
    std::raise(caughtSignal);
}

llvm::Error Workspace::execute(const Command &command, Streams streams) {
  std::unique_lock lock(mutex);
  llvm::Expected<pid_t> child = spawn(command, streams);
  if (!child)
    return child.takeError();
  outputsOfChildren[*child] = command.output;
  lock.unlock();

  int status = waitFor(*child);
  lock.lock();
  outputsOfChildren.erase(*child);
  if (!WIFSIGNALED(status))
    return WEXITSTATUS(status) == 0 ? llvm::Error::success() : reportedError();
  if (fs::is_regular_file(command.output))
    unlink(command.output.c_str());
  if (caughtSignal)
    return reportedError();
  if (llvm::is_contained({SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE}, WTERMSIG(status))) {
    crashed = true;
    return userError("'{0}' crashed: {1}", command.argv[0], strsignal(WTERMSIG(status)));
  }
  return userError("'{0}' was killed: {1}", command.argv[0], strsignal(WTERMSIG(status)));
}

llvm::Error Workspace::run(const Command &command) { return execute(command, ownStreams); }

llvm::Error Workspace::capture(const Command &command, std::string &printed) {
  std::string logPath = temporaryDirectory + "/log-XXXXXX";
  int log = mkostemp(logPath.data(), O_CLOEXEC);
  if (log < 0)
    return userError("cannot write in '{0}': {1}", temporaryDirectory, std::strerror(errno));
  llvm::Error failure = execute(command, {STDIN_FILENO, log, log});
  close(log);
  printed = llvm::expectedToOptional(readFile(logPath)).value_or("");
  return failure;
}

llvm::Error Workspace::write(llvm::StringRef path, llvm::StringRef contents) {
  std::lock_guard lock(mutex);
  // A device or a pipe is written in place; a symbolic link is written through.
  llvm::SmallString<128> target;
  if (fs::real_path(path, target) || path == "-")
    target = path;
  bool inPlace = path == "-" || (fs::exists(target) && !fs::is_regular_file(target));
  llvm::SmallString<128> staging = target;
  if (!inPlace)
    staging += ("." + llvm::Twine(getpid()) + ".tmp").str();

  std::error_code failure;
  llvm::raw_fd_ostream out(staging, failure);
  if (!failure) {
    out << contents;
    out.flush();
    failure = out.error();
    out.clear_error();
  }
  if (!failure && !inPlace)
    failure = fs::rename(staging, target);
  if (!failure)
    return llvm::Error::success();
  if (!inPlace)
    unlink(staging.c_str());
  return userError("cannot write '{0}': {1}", path, failure.message());
}

llvm::Expected<std::string> readFile(llvm::StringRef path, size_t maxMegabytes) {
  auto failure = [&](llvm::Error error) {
    return userError("cannot read '{0}': {1}", path, llvm::toString(std::move(error)));
  };
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return failure(file.takeError());
  llvm::scope_exit closing([&] { close(*file); });
  std::string contents;
  for (char chunk[1 << 16]; contents.size() <= maxMegabytes << 20;) {
    llvm::Expected<size_t> count = fs::readNativeFile(*file, chunk);
    if (!count)
      return failure(count.takeError());
    if (*count == 0)
      return contents;
    contents.append(chunk, *count);
  }
  return userError("'{0}' is longer than the limit of {1} MB", path, maxMegabytes);
}

} // namespace warpcc
