// Proves that threads will spin for ever. src/cpu/check/SpinLoopInstrumentation.cpp says when a loop's turn is idle.
//
// Suppose that between two moments nobody changes memory, and each thread that can run has a whole
// idle turn. Then nobody ever will. A thread tells only of turns that are over, so the proof takes two
// rounds: the first holds those turns, and the second shows that nothing else happened in the first.
//
// "Nobody" is the cluster, if its loops read only its own memory. Otherwise it is the whole process.
#include "runtime/check/GridChecker.h"
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/engine/ThreadPool.h"

#include <csignal>
#include <filesystem>
#include <ranges>
#include <set>

namespace warpcc::check {

/// In a lap a thread ends two turns, of which the second is wholly within it.
constexpr uint32_t turnsPerLap = 2;
/// One for each of the proof's rounds. A round of several clusters takes as many, since the first lap
/// of each may have begun before the round.
constexpr uint32_t enoughLaps = 2;
/// The proof's two, and one before them that finds the rest of the process asleep.
constexpr unsigned enoughRounds = 3;

static void forEachThread(const WatchedCluster &cluster, auto lanesOf, auto visit) {
  for (const cpu::Block &block : cluster.engineBlocks)
    for (const cpu::Warp &warp : block.warps)
      for (unsigned lane : cpu::Lanes{lanesOf(warp)})
        visit(WatchedCluster::numberOf(warp, lane));
}

static cpu::LaneMask runnable(const cpu::Warp &warp) { return warp.ready | warp.converging; }

/// Returns whether the cluster has only spun since the last call.
static bool countLaps(WatchedCluster &cluster) {
  ProgressState &stillness = cluster.stillness;
  uint32_t live = 0;
  for (const cpu::Block &block : cluster.engineBlocks)
    for (const cpu::Warp &warp : block.warps)
      live += std::popcount(warp.live);
  const bool isStill = !stillness.madeProgress && live == stillness.liveThreads;
  bool isLapOver = true;
  forEachThread(cluster, runnable, [&](uint32_t thread) {
    isLapOver &= cluster.threads[thread].idleIterationCount >= turnsPerLap;
  });
  if (!isStill)
    stillness = {.liveThreads = live};
  else
    stillness.laps += isLapOver;
  if (!isStill || isLapOver)
    forEachThread(cluster, runnable,
                  [&](uint32_t thread) { cluster.threads[thread].idleIterationCount = 0; });
  return isStill;
}

static bool handlesSignals() {
  for (int signal = 1; signal < NSIG; ++signal)
    if (struct sigaction action{}; signal != SIGSEGV && signal != SIGBUS && signal != SIGILL &&
                                   sigaction(signal, nullptr, &action) == 0 &&
                                   action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
      return true;
  return false;
}

/// Whether nothing but the calling thread can write memory, from now until its grid ends.
static bool isAllElseAsleep(const Checker &checker) {
  // The context's lock comes before the gate, and a thread that holds it is awake.
  const std::unique_lock lock(cpu::context().mutex, std::try_to_lock);
  if (!lock)
    return false;
  std::error_code unreadable;
  const size_t threads =
      std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task", unreadable));
  // Another process may have registered memory in common with this one.
  auto isRegistered = [](const Region &each) {
    return each.type == Region::Registered && each.liveBytes;
  };
  return threads == 1 + cpu::context().scheduler.dormantThreads() + cpu::helperCount() &&
         !handlesSignals() && std::ranges::none_of(checker.regions.all, isRegistered);
}

/// Names the first thread at each place, starting with those that spin.
static void reportSpin(Checker &checker, std::vector<const WatchedCluster *> clusters,
                       bool hasUnstarted) {
  std::ranges::sort(clusters, {}, [](auto *cluster) { return cluster->order.actor.cluster; });
  std::set<const Site *> places;
  std::vector<std::pair<AccessTag, const char *>> waiters;
  auto add = [&](auto lanesOf, const char *lead) {
    for (const WatchedCluster *cluster : clusters)
      forEachThread(*cluster, lanesOf, [&](uint32_t thread) {
        if (places.insert(cluster->threads[thread].at).second)
          waiters.emplace_back(cluster->stampOf(thread), lead);
      });
  };
  add(runnable, "Another spins in");
  add([](const cpu::Warp &warp) { return warp.live; }, "Others wait for it, as in");
  checker.report(Kind::Deadlock, waiters[0].first, [&](Finding &finding) {
    finding.message =
        "a loop waits for memory to change, and no thread is left that could change it";
    for (auto [stamp, lead] : waiters | std::views::drop(1))
      finding.notes.push_back(checker.describe(stamp, lead));
    finding.remedy =
        hasUnstarted
            ? "no GPU holds so many blocks at once, so the first cannot wait for the last. "
              "Split the kernel in two, or launch fewer blocks."
            : "see that every path releases the lock or sets the flag, that it starts with "
              "the right value, and that no thread does so only after a barrier.";
  });
}

bool GridChecker::findsDeadlock(unsigned worker, cpu::Unstarted unstarted) {
  bool isStill = true, isRoundOver = true;
  auto residents = workers[worker].residents | std::views::values;
  for (WatchedCluster &cluster : residents) {
    isStill &= countLaps(cluster);
    isRoundOver &= cluster.stillness.laps >= enoughLaps;
    if (cluster.stillness.laps >= enoughLaps && !cluster.stillness.readsOutside)
      return reportSpin(checker, {&cluster}, false), true;
  }
  if (grid->isParallel)
    return false;
  unsigned &stillRounds = workers[worker].stillRounds;
  if (!isStill)
    stillRounds = 0;
  if (!isRoundOver || unstarted == cpu::Unstarted::MayStart)
    return false;
  std::vector<const WatchedCluster *> all;
  for (WatchedCluster &cluster : residents) {
    cluster.stillness.laps = 0;
    all.push_back(&cluster);
  }
  if (stillRounds > 0 || isAllElseAsleep(checker))
    ++stillRounds;
  if (stillRounds < enoughRounds)
    return false;
  reportSpin(checker, all, unstarted == cpu::Unstarted::HaveNoRoom);
  return true;
}

} // namespace warpcc::check

using namespace warpcc;
using namespace warpcc::check;

void __warpcc_check_turn(Site *site, uint32_t wasIdle, uint32_t readsOutside) {
  const RunningThread thread;
  thread->at = site;
  ++thread->idleIterationCount;
  thread.cluster.stillness.madeProgress |= !wasIdle;
  thread.cluster.stillness.readsOutside |= readsOutside;
}

void __warpcc_check_endless_loop(Site *site) {
  const RunningThread thread;
  thread->at = site;
  thread.cluster.checker.report(Kind::Deadlock, thread.stamp(), [](Finding &finding) {
    finding.message = "a loop changes nothing that could end it, and its reads are plain ones, "
                      "which need never see another thread's write";
    finding.remedy = "to wait for another thread, read the flag atomically or through a volatile "
                     "pointer. Otherwise see that each turn changes what the condition tests.";
  });
  cpu::Cluster::running()->abandon(cpu::FaultKind::Deadlock);
}
