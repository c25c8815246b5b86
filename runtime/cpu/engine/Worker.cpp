// A host thread runs one cluster at a time to its end, which keeps the caches warm. But a cluster
// may be waiting for one that has not started: in grid.sync(), or in a hand-made barrier that counts
// on a GPU holding many blocks at once. So while its clusters only poll, the thread takes on more.
#include "runtime/cpu/engine/Worker.h"

#include "runtime/cpu/engine/Cluster.h"

#include <xmmintrin.h>

#include <chrono>
#include <thread>
#include <utility>

namespace warpcc::cpu {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Added for recursion: frames are larger here than on a GPU, and checked against the stack's end.
constexpr size_t openStackBytes = 512 * 1024, openStackFactor = 16;

/// No GPU holds more at once, so no program that works on one waits for more.
constexpr uint64_t maxResidentThreads = 192 * 2048;

/// Clusters that are kept for the next launch.
constexpr size_t spareClusters = 2;

/// Device code rounds to nearest and keeps subnormals, whatever the host program has set.
class DefaultFloatMode {
public:
  DefaultFloatMode() { _mm_setcsr(_MM_MASK_MASK); }
  ~DefaultFloatMode() { _mm_setcsr(saved); }

private:
  unsigned saved = _mm_getcsr();
};

class Worker {
public:
  void run(Grid &grid, unsigned index);

private:
  bool admit(Grid &grid, unsigned index);
  bool hasRoom(const Launch &launch) const;
  size_t newcomersWanted(const Grid &grid, bool progressed);
  void afterPolling(Grid &grid, unsigned index, bool progressed);

  StackPool stacks;
  Grid::Run ranks;
  std::vector<std::unique_ptr<Cluster>> residents, spares;
  std::optional<Clock::time_point> pollingSince, stalledSince;
};

bool Worker::admit(Grid &grid, unsigned index) {
  std::optional<Dim3> claimed = grid.claimCluster(ranks);
  if (!claimed)
    return false;
  if (spares.empty())
    spares.push_back(std::make_unique<Cluster>(stacks));
  if (!spares.back()->start(grid, *claimed, index)) {
    grid.fail(FaultKind::OutOfMemory, "no memory for the shared memory of " + grid.kernelName());
    return false;
  }
  residents.push_back(std::move(spares.back()));
  spares.pop_back();
  pollingSince = stalledSince = std::nullopt;
  return true;
}

bool Worker::hasRoom(const Launch &launch) const {
  return launch.cooperative ||
         residents.size() * launch.cluster.volume() * launch.block.volume() < maxResidentThreads;
}

/// How many more clusters to start, now that every resident has polled. One that also passes barriers
/// may just be slow. A stall adds a share, or a barrier among many blocks would take quadratic time.
size_t Worker::newcomersWanted(const Grid &grid, bool progressed) {
  if (grid.launch().cooperative && residents.size() * grid.workers() < grid.clusterCount())
    return 1;
  Clock::time_point now = Clock::now();
  pollingSince = pollingSince.value_or(now);
  stalledSince = progressed ? now : stalledSince.value_or(now);
  if (now - *stalledSince > 200us * residents.size())
    return 1 + residents.size() / 4;
  return now - *pollingSince > 20ms * residents.size() ? 1 : 0;
}

void Worker::afterPolling(Grid &grid, unsigned index, bool progressed) {
  const Launch &launch = grid.launch();
  const Unstarted unstarted = !grid.hasUnclaimed() ? Unstarted::None
                              : hasRoom(launch)    ? Unstarted::MayStart
                                                   : Unstarted::HaveNoRoom;
  if (grid.observer() && !grid.failed() && grid.observer()->findsDeadlock(index, unstarted))
    return grid.fail(FaultKind::Deadlock, "");
  size_t admitted = 0;
  for (size_t wanted = newcomersWanted(grid, progressed);
       admitted < wanted && hasRoom(launch) && admit(grid, index);)
    ++admitted;
  if (admitted == 0 && !progressed)
    std::this_thread::yield();
}

void Worker::run(Grid &grid, unsigned index) {
  stacks.reset(stackBytesFor(grid.launch()));
  ranks = {};

  while (!grid.failed() && (!residents.empty() || admit(grid, index))) {
    bool finished = false, progressed = false;
    for (auto cluster = residents.begin(); cluster != residents.end() && !grid.failed();) {
      uint64_t before = (*cluster)->progress();
      if ((*cluster)->run() == Cluster::Outcome::Finished) {
        finished = true;
        spares.push_back(std::move(*cluster));
        cluster = residents.erase(cluster);
      } else {
        progressed |= (*cluster++)->progress() != before;
      }
    }
    if (finished)
      pollingSince = stalledSince = std::nullopt;
    else
      afterPolling(grid, index, progressed);
  }
  residents.clear(); // After a fault. Their threads are in no state to be used again.
  spares.resize(std::min(spares.size(), spareClusters));
}

} // namespace

size_t stackBytesFor(const Launch &launch) {
  bool isOpen = launch.kernel->flags & OpenCallGraph;
  return runtimeStackBytes + launch.kernel->stackBytes +
         (isOpen ? openStackBytes + openStackFactor * launch.stackLimit : 0);
}

void workOn(Grid &grid, unsigned workerIndex) {
  // A plain pointer outlives the thread's destructors: a static destructor may launch a kernel.
  static thread_local Worker *worker = nullptr;
  static thread_local struct Owner {
    ~Owner() { delete std::exchange(worker, nullptr); }
  } owner;
  if (!worker)
    worker = new Worker;
  DefaultFloatMode floatMode;
  std::unique_lock<GridObserver> watched;
  if (grid.observer())
    watched = std::unique_lock(*grid.observer());
  worker->run(grid, workerIndex);
}

} // namespace warpcc::cpu
