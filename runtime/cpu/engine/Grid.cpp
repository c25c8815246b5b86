#include "runtime/cpu/engine/Grid.h"

#include <boost/core/demangle.hpp>

#include <cstdio>

namespace warpcc::cpu {

constexpr uint32_t dynamicSharedAlignment = 1024;

static std::atomic<uint64_t> launchCount;

Grid::Grid(const Launch &launch) : description(launch), id(++launchCount) {
  if (launch.kernel->requiredCluster.volume() != 0)
    description.cluster = launch.kernel->requiredCluster;
  Dim3 size = description.cluster;
  clusters = {launch.grid.x / size.x, launch.grid.y / size.y, launch.grid.z / size.z};
}

std::optional<Dim3> Grid::claimCluster(Run &run) {
  if (run.next == run.end) {
    run.next = nextCluster.fetch_add(runLength, std::memory_order_relaxed);
    run.end = run.next + runLength;
  }
  if (run.next >= clusterCount())
    return std::nullopt;
  return indexOfRank(run.next++, clusters);
}

void Grid::handOutInRuns() {
  constexpr uint64_t runsPerWorker = 16, maxRunLength = 64;
  runLength = std::clamp<uint64_t>(clusterCount() / workerCount() / runsPerWorker, 1, maxRunLength);
}

BlockContext Grid::blockContext(Dim3 cluster, uint32_t rank) {
  Dim3 size = description.cluster;
  Dim3 within = rank == 0 ? Dim3{0, 0, 0} : indexOfRank(rank, size);
  uint32_t staticEnd = description.kernel->sharedExtent;
  uint32_t dynamicStart = (staticEnd + dynamicSharedAlignment - 1) & -dynamicSharedAlignment;
  uint32_t dynamicBytes = description.dynamicSharedBytes;
  return {.blockIdx = {cluster.x * size.x + within.x, cluster.y * size.y + within.y,
                       cluster.z * size.z + within.z},
          .blockDim = description.block,
          .gridDim = description.grid,
          .clusterDim = size,
          .params = description.params,
          .paramBytes = description.kernel->paramBytes,
          .dynamicSharedStart = dynamicStart,
          .dynamicSharedBytes = dynamicBytes,
          .sharedEnd = dynamicBytes ? dynamicStart + dynamicBytes : staticEnd,
          .clusterRank = rank,
          .explicitCluster = size.volume() > 1,
          .workerCount = workerCount(),
          .gridId = id,
          .gridWorkspace = description.cooperative ? workspace : nullptr};
}

void Grid::fail(FaultKind kind, const std::string &report) {
  FaultKind none = FaultKind::None;
  if (!firstFault.compare_exchange_strong(none, kind))
    return;
  if (observer())
    observer()->faulted(kind, report);
  else if (!report.empty())
    fprintf(stderr, "warpcc: %s\n", report.c_str());
}

void Grid::addChild(ChildWork work, bool isTail) {
  std::lock_guard lock(childrenMutex);
  (isTail ? tailChildren : children).push_back(std::move(work));
}

void Grid::pushChildren(std::vector<ChildWork> &stack) {
  for (std::vector<ChildWork> *list : {&tailChildren, &children})
    std::move(list->rbegin(), list->rend(), std::back_inserter(stack));
}

std::string Grid::kernelName() const { return displayName(description.kernel->name); }

std::string displayName(std::string name) {
  name = name.substr(0, name.find('$')); // Variants go by their kernel's name.
  return name.starts_with("_Z") ? boost::core::demangle(name.c_str()) : name;
}

std::string toString(Dim3 index) {
  using std::to_string;
  return "(" + to_string(index.x) + "," + to_string(index.y) + "," + to_string(index.z) + ")";
}

} // namespace warpcc::cpu
