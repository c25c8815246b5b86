#include "frontend/cache/HeaderCache.h"

#include "frontend/cache/Catalog.h"
#include "support/Resources.h"

#include <llvm/Support/Process.h>

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace warpcc::cache {
namespace {

/// One run of the background process takes no new entry after this much processor time, and is
/// stopped in any case after the longer wall time.
constexpr clock_t backgroundCpuSeconds = 120;
constexpr unsigned backgroundWallSeconds = 1800;

struct Missed {
  Request request;
  uint64_t demand;
  void fields(auto &visit) { visit(request, demand); }
};

uint64_t demandFor(const Store &store, llvm::StringRef key) {
  std::optional<Blob> earlier = store.read(Store::Partition::PendingRequests, key);
  return earlier ? decode<Missed>(earlier->contents).demand : 0;
}

} // namespace

bool HeaderCache::isInDemand(const Request &request) const {
  return demandFor(store, request.keyIn(store)) >= fullDemand;
}

bool HeaderCache::noteMiss(const Request &request, uint64_t demand) {
  // Two compiles at once may count as one, which only delays the entry.
  std::string key = request.keyIn(store);
  Missed missed = {request, demandFor(store, key) + demand};
  if (!store.write(Store::Partition::PendingRequests, key, encode(missed)))
    return false;
  hadMisses = true;
  return true;
}

bool HeaderCache::buildNext() const {
  std::optional<Missed> next;
  for (const std::string &key : store.keys(Store::Partition::PendingRequests)) {
    std::optional<Blob> blob = store.read(Store::Partition::PendingRequests, key);
    if (!blob)
      store.remove(Store::Partition::PendingRequests, key);
    else if (auto missed = decode<Missed>(blob->contents); !next || missed.demand > next->demand)
      next = std::move(missed);
  }
  if (!next)
    return false;
  const std::string &directory = next->request.configuration.workingDirectory;
  if (directory.empty() || chdir(directory.c_str()) == 0)
    Catalog(store).obtain(next->request);
  return store.remove(Store::Partition::PendingRequests, next->request.keyIn(store));
}

void HeaderCache::fill() const {
  while (buildNext()) {
  }
}

void HeaderCache::fillInBackground() const {
  sched_param priority = {};
  sched_setscheduler(0, SCHED_IDLE, &priority);
  setpriority(PRIO_PROCESS, 0, PRIO_MAX);
  alarm(backgroundWallSeconds);
  auto hasTime = [] { return std::clock() < backgroundCpuSeconds * CLOCKS_PER_SEC; };
  // The lock is taken anew for each entry. A compile that found it held has left its misses to this
  // process, which looks at the backlog again after letting go.
  while (hasTime() && !store.keys(Store::Partition::PendingRequests).empty())
    if (std::unique_ptr<Lock> lock = store.lock(store.keyOf("background"), /*wait=*/false);
        !lock || !buildNext())
      return;
}

void HeaderCache::startBackgroundFill() const {
  if (!hadMisses || llvm::sys::Process::GetEnv("WARPCC_CACHE_BACKGROUND") == "0" ||
      store.keys(Store::Partition::PendingRequests).empty() ||
      !store.lock(store.keyOf("background"), /*wait=*/false))
    return;
  // It holds none of the build's pipes, and no signal to the build's process group reaches it.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::string program = executablePath();
  const char *argv[] = {program.c_str(), "cache", "fill", "--background", nullptr};
  pid_t child = 0;
  posix_spawn(&child, argv[0], &files, &attributes, const_cast<char **>(argv), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
}

} // namespace warpcc::cache
