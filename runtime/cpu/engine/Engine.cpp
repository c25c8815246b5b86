#include "runtime/cpu/engine/Engine.h"

#include "runtime/cpu/engine/Cluster.h"
#include "runtime/cpu/engine/SimdGroups.h"
#include "runtime/cpu/engine/ThreadPool.h"
#include "runtime/cpu/engine/Worker.h"

#include <sched.h>

#include <mutex>

namespace warpcc::cpu {

unsigned workerCount() {
  static const unsigned count = [] {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  }();
  return count;
}

static FaultKind runAlone(const Launch &launch, std::vector<ChildWork> &pending) {
  std::optional<VectorGrid> vector;
  const VectorForm *form = VectorGrid::chooseForm(launch);
  Grid grid(form ? vector.emplace(launch, *form).carriers() : launch);
  SharedWork work(std::min<uint64_t>(workerCount(), grid.clusterCount()),
                  [&](unsigned index) { workOn(grid, index); });
  auto inviteHelpers = [&] { work.inviteHelpers(); };
  // An observer asks for helpers only if no cluster waits for another.
  if (launch.observer)
    launch.observer->gridStarted(grid.launch(), [&] {
      grid.handOutInRuns();
      inviteHelpers();
    });
  else
    inviteHelpers();
  work.finish();
  grid.pushChildren(pending);
  return grid.fault();
}

FaultKind runGrid(const Launch &launch) {
  static std::once_flag once;
  std::call_once(once, installFaultHandlers);

  std::vector<ChildWork> pending;
  FaultKind fault = runAlone(launch, pending);
  while (fault == FaultKind::None && !pending.empty()) {
    ChildWork work = std::move(pending.back());
    pending.pop_back();
    if (const auto *child = std::get_if<ChildGrid>(&work))
      fault = runAlone(child->launch, pending);
    else
      std::get<std::function<void()>>(work)();
  }
  return fault;
}

const Launch &runningLaunch() { return Cluster::running()->grid().launch(); }
int &deviceThreadError() { return Cluster::running()->threadError(); }

void addChildWork(ChildWork work, bool isTail) {
  Cluster::running()->grid().addChild(std::move(work), isTail);
}

} // namespace warpcc::cpu
