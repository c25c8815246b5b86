#include "runtime/check/Checker.h"

#include "runtime/check/GridChecker.h"
#include "runtime/check/MessageFormat.h"
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"

#include <unistd.h>

namespace warpcc::check {

static Checker *theChecker = nullptr;

Checker &Checker::instance() { return *theChecker; }

Shadow Checker::takeSharedShadow(size_t bytes) {
  const std::lock_guard lock(sparesMutex);
  while (!spareSharedShadows.empty() && !spareSharedShadows.back().covers(bytes))
    spareSharedShadows.pop_back();
  if (spareSharedShadows.empty())
    return Shadow(bytes, Use::Sparse);
  Shadow shadow = std::move(spareSharedShadows.back());
  spareSharedShadows.pop_back();
  return shadow;
}

void Checker::addModule(std::span<const Global> globals, std::span<const KernelFacts> kernels,
                        const char *systemDirectories) {
  const Alone alone(gate);
  ++moduleCount;
  for (const KernelFacts &facts : kernels)
    kernelFacts[*facts.kernel] = &facts;
  findings.symbolizer.addSystemDirectories(systemDirectories);
  // The linker may have made one constant of several, or made one the end of another.
  for (const auto &[address, bytes, description] : globals)
    if (const Region *known = regions.find(uintptr_t(address));
        !known || !known->holds(uintptr_t(address), bytes))
      regions.add(address, bytes, Region::Variable).description = description;
}

std::byte *Checker::allocate(size_t bytes) {
  const Alone alone(gate);
  return regions.allocate(bytes);
}

void Checker::published(const cpu::Allocation &allocation) {
  const Alone alone(gate);
  // A graph hands out the same memory at each launch.
  Region *region = allocation.fromHeap ? regions.find(uintptr_t(allocation.base)) : nullptr;
  if (!region)
    region = &regions.add(allocation.base, allocation.size,
                          !allocation.fromHeap                      ? Region::Registered
                          : allocation.type == cudaMemoryTypeDevice ? Region::Device
                          : allocation.type == cudaMemoryTypeHost   ? Region::Pinned
                                                                    : Region::Managed);
  region->made = Trace::ofHost();
  region->freed = {};
  region->heldByProgram = allocation.fromHeap;
}

void Checker::released(const void *base) {
  const Alone alone(gate);
  if (Region *region = regions.find(uintptr_t(base))) {
    region->freed = Trace::ofHost();
    region->heldByProgram = false;
  }
}

void Checker::forgotten(const cpu::Allocation &allocation) {
  const Alone alone(gate);
  recordHostLogs();
  if (Region *region = regions.find(uintptr_t(allocation.base))) {
    if (region->heldByProgram)
      region->freed = Trace::ofHost();
    views.close();
    region->retire();
  }
  if (allocation.fromHeap && isInArena(uintptr_t(allocation.base)))
    Regions::deallocate(allocation.base, allocation.size);
}

void Checker::deviceReset() {
  const Alone alone(gate);
  for (Region &region : regions.all)
    if (region.type == Region::DeviceHeap)
      region.retire();
  cpu::context().scheduler.finishedForCaller().join(timeline.everything());
}

void Checker::endHostWork() {
  HostState overlapping = HostState::Overlapping;
  hostState.compare_exchange_strong(overlapping, HostState::Unknown);
}

void Checker::callEnded(const cpu::ApiError *error) {
  endHostWork();
  if (!error)
    return;
  const Alone alone(gate);
  reportFailedCall(*error);
  findings.print();
}

std::shared_ptr<const Trace> Checker::currentCall() {
  if (moduleCount < cpu::context().modules.count())
    seesAllWrites = false;
  ++unfinishedTasks;
  hostState = HostState::Unknown;
  return std::make_shared<Trace>(Trace::ofHost());
}

int Checker::checkAndRun(cpu::Task &task) {
  if (const auto *launch = dynamic_cast<const cpu::KernelLaunch *>(task.operation.get())) {
    GridChecker watch(*this, task);
    return launch->runObserved(&watch);
  }
  if (task.operation->type == cudaGraphNodeTypeHost)
    endHostWork();
  checkCopyOrFill(task);
  return task.operation->run();
}

int Checker::run(cpu::Task &task) {
  const int result = checkAndRun(task);
  --unfinishedTasks;
  return result;
}

bool Checker::finish(bool lookForLeaks) {
  recordHostLogs();
  for (const Region &region : regions.all)
    if (region.heldByProgram && lookForLeaks)
      findings.add(Kind::Leak, region.made.hash(), 0, 0, [&] {
        Finding finding{.message = region.describe() + " is never freed"};
        region.addHistory(finding);
        finding.remedy = region.type == Region::DeviceHeap ? "call free or delete in a kernel."
                         : region.type == Region::Pinned   ? "call cudaFreeHost after its last use."
                                                           : "call cudaFree after its last use.";
        return finding;
      });
  return findings.finish();
}

/// Runs after the program's destructors, which may still free memory.
static void atExit(int status, void *process) {
  if (getpid() != pid_t(intptr_t(process)))
    return;
  // A program need not wait for its last kernel, but one that never ends does not keep it alive.
  const std::chrono::seconds patience(status == 0 ? 10 : 1);
  cpu::Context &context = cpu::context();
  bool isComplete = true;
  if (const std::lock_guard lock(context.mutex); !context.thread().inCallback) {
    isComplete = context.scheduler.waitAtMost(patience, context.streams.allWork());
    context.modules.flushOutput();
  }
  const bool isAlone = theChecker->gate.enter(&status, std::chrono::seconds(1));
  std::fflush(nullptr);
  // A program that gives up does not tidy up first, and after a fault it cannot.
  const bool isClean =
      isAlone && theChecker->finish(status == 0 && !context.scheduler.hasFaulted());
  if (!isAlone || (!isComplete && status == 0))
    cpu::fatal("--check is incomplete: the program ended while the device was still at work");
  if (!isClean && status == 0)
    std::_Exit(1);
  theChecker->gate.leave();
}

} // namespace warpcc::check

using namespace warpcc;

void __warpcc_check_module(const check::Global *globals, uint64_t globalCount,
                           const check::KernelFacts *kernels, uint64_t kernelCount,
                           const char *systemDirectories) {
  cpu::Context &context = cpu::context();
  const std::lock_guard lock(context.mutex);
  if (!context.observer) {
    context.observer = check::theChecker = new check::Checker;
    on_exit(check::atExit, reinterpret_cast<void *>(intptr_t(getpid())));
  }
  check::theChecker->addModule({globals, globalCount}, {kernels, kernelCount}, systemDirectories);
}
