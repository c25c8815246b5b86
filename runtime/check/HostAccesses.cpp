// The checks on copies and fills, and on what host code does with the runtime's allocations.
//
// Most copies overlap with no other work, and would take far longer to record than to make. Such a
// copy is written into the shadow only if work turns up that is not ordered after it.
//
// A host thread that runs beside device work would have to wait for the gate at each access. So it
// writes its accesses into a log. Races do not depend on which side is recorded first, as long as the
// logs are read before any work begins that may be ordered after them.
#include "runtime/check/Checker.h"
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"

namespace warpcc::check {

/// Smaller copies are recorded at once, so that the list of deferred ones stays short.
constexpr size_t minDeferredCopyBytes = 4096;

WorkOrder Checker::beginWork(cpu::Finished &finished, std::shared_ptr<const Trace> call) {
  recordHostLogs();
  views.close();
  const WorkOrder order = timeline.begin(finished, std::move(call));
  for (; !deferredCopies.empty() && deferredCopies.back().first.stamp >= order.horizon;
       deferredCopies.pop_back()) {
    const auto &[access, region] = deferredCopies.back();
    const bool writes = sites.of(access.stamp).flags & Writes;
    if (region->liveBytes)
      region->shadow.forEachWord(access.address - region->base, access.bytes, access.stamp,
                                 [&](ShadowCell cell, AccessTag copy) {
                                   AccessTag &slot = writes ? cell.write : cell.kept;
                                   slot = std::max(slot, copy);
                                 });
  }
  return order;
}

void Checker::record(const WorkOrder &order, const Access &access, Region &region) {
  const uint32_t flags = sites.of(access.stamp).flags & Writes;
  region.isFilled |= flags && access.bytes == region.bytes;
  if (order.isAlone() && order.work->call && access.bytes >= minDeferredCopyBytes &&
      !(flags && region.mayBeUnwritten()))
    return deferredCopies.push_back({access, &region});
  const Accessor accessor{sites, order};
  RaceDetector recorder{accessor, access.stamp, flags, order.horizon};
  Access racing = access;
  AccessTag rival = 0;
  region.shadow.forEachWord(access.address - region.base, access.bytes, access.stamp,
                            [&](ShadowCell cell, AccessTag now) {
                              if (flags)
                                recorder.addWrite(cell, now);
                              else
                                recorder.addOther(cell, now);
                              if (!rival)
                                rival = recorder.racing;
                              if (!rival)
                                racing.address += wordBytes - racing.address % wordBytes;
                            });
  if (rival)
    reportRace(racing, rival, &region);
}

static bool isAnyWritten(const Region &region, const Access &access) {
  const size_t offset = access.address - region.base;
  for (size_t word = offset / wordBytes; word * wordBytes < offset + access.bytes; ++word)
    if (!region.mayBeUnwritten() || region.shadow[word].write)
      return true;
  return false;
}

void Checker::checkRows(const WorkOrder &order, const cpu::Region &rows, const cudaExtent &bytes,
                        uint32_t flags) {
  Region *region = regions.find(uintptr_t(rows.base));
  if (!region || bytes.width * bytes.height * bytes.depth == 0 ||
      (!region->liveBytes && !isInArena(region->base)))
    return;
  Access access{order.work->start | SiteNumbers::namelessBits(flags), 0, bytes.width};
  bool anyWritten = false;
  for (size_t row = 0; row < bytes.height * bytes.depth; ++row) {
    access.address = uintptr_t(rows.row(row % bytes.height, row / bytes.height));
    if (!region->holds(access.address, access.bytes))
      return reportInvalid(access, region);
    anyWritten = anyWritten || !(flags & NeedsValue) || isAnyWritten(*region, access);
    record(order, access, *region);
  }
  // Copying back a buffer that is only partly filled is common, and harmless.
  if (!anyWritten)
    reportUnwritten({access.stamp, uintptr_t(rows.base), bytes.width}, region);
}

void Checker::checkCopyOrFill(cpu::Task &task) {
  const auto *copy = dynamic_cast<const cpu::MemcpyOperation *>(task.operation.get());
  const auto *fill = dynamic_cast<const cpu::MemsetOperation *>(task.operation.get());
  if (!copy && !fill)
    return;
  const Alone alone(gate);
  const WorkOrder order = beginWork(task.promised, task.call);
  if (copy) {
    checkRows(order, copy->from, copy->bytes, copy->to.allocation ? 0U : NeedsValue);
    checkRows(order, copy->to, copy->bytes, Writes);
  } else {
    const cudaMemsetParams &params = fill->params;
    checkRows(order, fill->to, {params.width * params.elementSize, params.height, fill->depth},
              Writes);
  }
  findings.print();
}

static bool hostMayUse(const Region *region, uintptr_t address, size_t bytes) {
  return region && region->holds(address, bytes) && region->type != Region::Device;
}

namespace {

/// A plain record outlives the thread's destructors: a static destructor may use managed memory.
constinit thread_local struct HostThread {
  HostLog *log;
  std::array<Region *, 16> recentRegions;
  size_t regionsUsed;
} hostThread{};

thread_local struct LogOwner {
  HostLog *log = nullptr;
  ~LogOwner() {
    if (std::exchange(hostThread.log, nullptr))
      log->isAbandoned = true;
  }
} logOwner;

} // namespace

void Checker::recordHostLogs() {
  std::erase_if(hostLogs, [&](const std::unique_ptr<HostLog> &log) {
    const bool isLast = log->isAbandoned;
    // A loop over an array is recorded as one access.
    HostLog::Entry run{};
    auto recordRun = [&] {
      if (run.region && run.region->liveBytes)
        record(*hostWork, {hostWork->work->start | sites.bitsOf(*run.site), run.address, run.bytes},
               *run.region);
    };
    log->entries.consume_all([&](const HostLog::Entry &next) {
      if (next.site == run.site && next.region == run.region &&
          next.address == run.address + run.bytes) {
        run.bytes += next.bytes;
        return;
      }
      recordRun();
      run = next;
    });
    recordRun();
    return isLast;
  });
}

void Checker::checkHostAccessFully(Site &site, uintptr_t address, size_t bytes) {
  cpu::Context &context = cpu::context();
  // Only a signal handler runs host code in the midst of a kernel or copy, which has the gate.
  if (context.thread().runningTask && !context.thread().inCallback)
    return;
  const std::lock_guard contextLock(context.mutex);
  const Alone alone(gate);
  recordHostLogs();
  Region *region = regions.nearest(address);
  const bool isValid = hostMayUse(region, address, bytes);
  if (auto &recent = hostThread.recentRegions; isValid) {
    std::atomic_ref(site.lastRegion) = region;
    if (std::ranges::find(recent, region) == recent.end())
      recent[hostThread.regionsUsed++ % recent.size()] = region;
  }
  timeline.hostSignals |= (site.flags & Strong) != 0;
  cpu::Finished &finished = context.scheduler.finishedForHost;
  // What the host does while it has waited for everything is also ordered before all later work.
  if (timeline.hostSignals || (hostState != HostState::Overlapping && unfinishedTasks == 0 &&
                               finished.covers(timeline.everything())))
    hostState = HostState::Alone;
  if (bytes == 0 || (isValid && (hostState == HostState::Alone || context.thread().inCallback)))
    return findings.print();
  if (hostState != HostState::Overlapping) {
    hostWork = beginWork(finished, nullptr);
    hostWork->finished = &(finishedForHostWork = finished);
    hostState = HostState::Overlapping;
  }
  if (!hostThread.log)
    hostThread.log = logOwner.log = hostLogs.emplace_back(std::make_unique<HostLog>()).get();
  const Access access{hostWork->work->start | sites.bitsOf(site), address, bytes};
  if (isValid)
    record(*hostWork, access, *region);
  else
    reportInvalid(access, region);
  findings.print();
}

/// Null unless the site or the thread has used it lately, and the access is valid.
static Region *knownRegion(Site &site, uintptr_t address, size_t bytes) {
  auto fits = [&](const Region *region) { return hostMayUse(region, address, bytes); };
  if (Region *last = std::atomic_ref(site.lastRegion); fits(last))
    return last;
  const auto found = std::ranges::find_if(hostThread.recentRegions, fits);
  return found == hostThread.recentRegions.end() ? nullptr : *found;
}

void Checker::checkHostAccess(Site &site, uintptr_t address, size_t bytes) {
  if (Region *region = knownRegion(site, address, bytes)) [[likely]] {
    const HostState state = hostState;
    if (state == HostState::Alone)
      return;
    if (!(site.flags & Strong) && bytes != 0 &&
        (cpu::context().thread().inCallback ||
         (state == HostState::Overlapping && hostThread.log &&
          hostThread.log->entries.push({&site, region, address, bytes}))))
      return;
  }
  checkHostAccessFully(site, address, bytes);
}

} // namespace warpcc::check

void __warpcc_check_host_memory(warpcc::check::Site *site, const void *address, uint64_t bytes) {
  warpcc::check::Checker::instance().checkHostAccess(*site, uintptr_t(address), bytes);
}
