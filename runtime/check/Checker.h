// The checker's state, and its side of the runtime API.
//
// The gate guards all of it. A grid is inside the gate while its threads run, so nothing but its
// own clusters changes what an access looks at.
#pragma once

#include "runtime/check/GroupMutex.h"
#include "runtime/check/HostLog.h"
#include "runtime/check/RaceDetector.h"
#include "runtime/check/Regions.h"
#include "runtime/check/SiteCacheTable.h"

#include <optional>

namespace warpcc::cpu {
struct Region;
}
struct cudaExtent;

namespace warpcc::check {

/// An access that is being checked, as far as a report needs it.
struct Access {
  AccessTag stamp;
  uintptr_t address;
  size_t bytes;
};

class Checker final : public cpu::Observer {
public:
  /// The program's only one.
  static Checker &instance();

  std::byte *allocate(size_t bytes) override;
  void published(const cpu::Allocation &allocation) override;
  void released(const void *base) override;
  void forgotten(const cpu::Allocation &allocation) override;
  void deviceReset() override;
  void callEnded(const cpu::ApiError *error) override;
  std::shared_ptr<const Trace> currentCall() override;
  int run(cpu::Task &task) override;

  void addModule(std::span<const Global> globals, std::span<const KernelFacts> kernels,
                 const char *systemDirectories);
  /// For a cluster's window. Any host thread of a grid may ask.
  Shadow takeSharedShadow(size_t bytes);
  /// Says whether the run was clean.
  bool finish(bool lookForLeaks);

  // HostAccesses.cpp
  WorkOrder beginWork(cpu::Finished &finished, std::shared_ptr<const Trace> call);
  void checkHostAccess(Site &site, uintptr_t address, size_t bytes);

  // Reports.cpp
  /// Who made an access, and where.
  Note describe(AccessTag stamp, const std::string &lead) const;
  /// `region` is null for shared memory.
  void reportRace(Access access, AccessTag earlier, const Region *region);
  void reportUnwritten(const Access &access, const Region *region);
  /// For an access that is not within the live region that its pointer is for, if there is one.
  void reportInvalid(const Access &access, const Region *region);
  void reportOverrun(const Access &access, int64_t offset, size_t objectBytes,
                     const std::string &object, const Region *region);
  void reportMisaligned(const Access &access, unsigned alignment);
  void report(Kind kind, AccessTag where, auto describe) {
    findings.add(kind, keyOf(where), 0, timeline.actorOf(where).cluster, [&] {
      Finding finding{.notes = {this->describe(where, "In")}};
      describe(finding);
      return finding;
    });
  }

  GroupMutex gate;
  Findings findings;
  Regions regions;
  SiteNumbers sites;
  Timeline timeline;
  DeviceSignals signals;
  SiteCacheTable views;
  std::vector<Shadow> spareSharedShadows;
  std::unordered_map<const cpu::KernelRecord *, const KernelFacts *> kernelFacts;
  /// Not if some kernels were built without --check, and write memory unseen.
  std::atomic<bool> seesAllWrites = true;

private:
  int checkAndRun(cpu::Task &task);
  void endHostWork();

  // HostAccesses.cpp
  void checkCopyOrFill(cpu::Task &task);
  void checkRows(const WorkOrder &order, const cpu::Region &rows, const cudaExtent &bytes,
                 uint32_t flags);
  void record(const WorkOrder &order, const Access &access, Region &region);
  void checkHostAccessFully(Site &site, uintptr_t address, size_t bytes);
  void recordHostLogs();

  // Reports.cpp
  uint64_t keyOf(AccessTag stamp) const;
  std::string describeObject(const Access &access, const Region *region) const;
  std::string describeKind(AccessTag stamp) const;
  std::string describeSize(const Access &access) const;
  void reportFailedCall(const cpu::ApiError &error);

  std::mutex sparesMutex;
  std::vector<std::pair<Access, const Region *>> deferredCopies; ///< In the order of their stamps.
  size_t moduleCount = 0;
  std::atomic<uint64_t> unfinishedTasks = 0;

  /// How the host's accesses stand to the device's work, until a call or a callback changes that.
  enum class HostState { Unknown, Alone, Overlapping };
  std::atomic<HostState> hostState = HostState::Unknown;
  /// Its latest stretch of overlapping accesses, and what it had waited for by then.
  std::optional<WorkOrder> hostWork;
  cpu::Finished finishedForHostWork;
  std::vector<std::unique_ptr<HostLog>> hostLogs;
};

} // namespace warpcc::check
