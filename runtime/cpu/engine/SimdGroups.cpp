// Chooses the engine for a launch, cuts its blocks into SIMD groups, and hands them out to the host threads.
#include "runtime/cpu/engine/SimdGroups.h"

#include "runtime/cpu/engine/Cluster.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>

namespace warpcc::cpu {

/// With fewer threads in each of its rows, a block would leave most lanes idle.
constexpr uint32_t minRowLength = 4;

/// Blocks are claimed in batches: enough for the work to come out even, and few enough to cost little.
constexpr uint64_t batchesPerWorker = 16, maxThreadsPerBatch = 64 * 1024;

/// A block that disbands takes about as long as this many that do not.
constexpr uint64_t disbandingCost = 16;

bool SimdGroupHistory::favoursReference() const {
  constexpr uint64_t benefitOfDoubt = 2;
  return disbandedBlocks > benefitOfDoubt + blocks / disbandingCost;
}

static SimdGroupHistory *historyOf(const VectorForm &form) {
  if (!form.runSimdGroup)
    return nullptr;
  static std::mutex mutex;
  // Never destroyed, since a static destructor may launch a kernel.
  static auto &histories = *new std::unordered_map<const VectorForm *, SimdGroupHistory>;
  std::lock_guard lock(mutex);
  return &histories[&form];
}

static bool isSetTo(const char *variable, std::string_view word) {
  const char *value = std::getenv(variable);
  return value && value == word;
}

bool logsLaunches() {
  static const bool logs = isSetTo("WARPCC_LOG", "launch");
  return logs;
}

/// The block as the form sees it.
static Dim3 blockFor(const VectorForm &form, Dim3 block) {
  if (form.layout == SimdGroupLayout::Grid)
    return {form.width, block.y, block.z};
  return form.layout == SimdGroupLayout::Ranks ? Dim3{uint32_t(block.volume())} : block;
}

static uint64_t threadsAlongX(const Launch &launch) {
  return uint64_t{launch.grid.x} * launch.block.x;
}

static Dim3 gridFor(const VectorForm &form, const Launch &launch) {
  if (form.layout != SimdGroupLayout::Grid)
    return launch.grid;
  return {uint32_t((threadsAlongX(launch) + form.width - 1) / form.width), launch.grid.y,
          launch.grid.z};
}

static bool mayUseAvx512() {
  static const bool may = [] {
    __builtin_cpu_init(); // A constructor may launch a kernel.
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
           !isSetTo("WARPCC_CPU_ENGINE", "avx2");
  }();
  return may;
}

static bool fits(const VectorForm &form, const Launch &launch) {
  if (form.needsAvx512 && !mayUseAvx512())
    return false;
  auto [x, y, z] = blockFor(form, launch.block);
  if (form.layout == SimdGroupLayout::Grid)
    return threadsAlongX(launch) >= minRowLength;
  if (form.layout == SimdGroupLayout::WholeWarps)
    return x % lanesPerWarp == 0;
  return x >= minRowLength &&
         (x + form.width - 1) / form.width * y * z <= maxSimdGroups(form.width);
}

/// Why the launch goes to the reference engine, or null. `form` is the first that fits its blocks.
static const char *obstacleFor(const Launch &launch, const VectorForm *form) {
  static const bool isTurnedOff = isSetTo("WARPCC_CPU_ENGINE", "reference");
  if (isTurnedOff)
    return "WARPCC_CPU_ENGINE=reference";
  if (launch.observer)
    return "built with --check";
  if (launch.module->emulated)
    return "built with --emulate";
  if (launch.kernel->vectorFormCount == 0)
    return "built with -G, or with no vector code for a reason that --cpu-remarks gives";
  if (!form)
    return "the vector code does not fit this shape of block";
  if (launch.cluster.volume() > 1 || launch.kernel->requiredCluster.volume() > 1)
    return "the launch has clusters";
  if (threadsAlongX(launch) > INT32_MAX)
    return "the grid has 2^31 threads or more along x";
  if (const SimdGroupHistory *history = historyOf(*form); history && history->favoursReference())
    return "lanes of one warp often wait for each other";
  return nullptr;
}

const VectorForm *VectorGrid::chooseForm(const Launch &launch) {
  std::span forms(launch.kernel->vectorForms, launch.kernel->vectorFormCount);
  auto fitting = std::ranges::find_if(forms, [&](auto &each) { return fits(each, launch); });
  const VectorForm *form = fitting == forms.end() ? nullptr : &*fitting;
  const char *obstacle = obstacleFor(launch, form);
  const char *note = !obstacle && form->needsAvx512 ? "with AVX-512" : obstacle;
  if (logsLaunches())
    fprintf(stderr, "warpcc: launch %s engine=%s grid=%s block=%s%s%s\n",
            displayName(launch.kernel->name).c_str(), obstacle ? "reference" : "vector",
            toString(launch.grid).c_str(), toString(launch.block).c_str(), note ? ": " : "",
            note ? note : "");
  return obstacle ? nullptr : form;
}

static std::vector<SimdGroupPlace> placeSimdGroups(const VectorForm &form, Dim3 block) {
  auto [length, rows, planes] = blockFor(form, block);
  std::vector<SimdGroupPlace> simdGroups;
  simdGroups.reserve(size_t{(length + form.width - 1) / form.width} * rows * planes);
  for (uint32_t plane = 0; plane < planes; ++plane)
    for (uint32_t row = 0; row < rows; ++row)
      for (uint32_t x = 0; x < length; x += form.width)
        simdGroups.push_back(
            {x / form.width, row, plane,
             ~0U >> (lanesPerWarp - std::min({length - x, form.width, lanesPerWarp}))});
  return simdGroups;
}

VectorGrid::VectorGrid(const Launch &launch, const VectorForm &form)
    : launch(launch), form(form), simdGroups(placeSimdGroups(form, launch.block)),
      history(historyOf(form)), blocks(gridFor(form, launch)), kernel(*launch.kernel),
      carrying(launch) {
  kernel.entry = carry;
  kernel.stackBytes = form.stackBytes;
  carrying.kernel = &kernel;
  carrying.params = reinterpret_cast<const std::byte *>(this);
  carrying.block = {};
  // Blocks that may wait have a carrier each. Otherwise one serves a host thread throughout.
  if (form.runSimdGroup)
    kernel.stackBytes += simdGroups.size() * (uint64_t{form.localBytes} + form.frameBytes);
  else
    carrying.grid = {uint32_t(std::min<uint64_t>(workerCount(), blocks.volume()))};
}

const VectorGrid *VectorGrid::running() {
  const Launch &launch = runningLaunch();
  return launch.kernel->entry == carry ? reinterpret_cast<const VectorGrid *>(launch.params)
                                       : nullptr;
}

void VectorGrid::carry(const std::byte *grid) {
  const auto &self = *reinterpret_cast<const VectorGrid *>(grid);
  BlockContext &block = __warpcc_context.block;
  block.blockDim = self.launch.block;
  block.gridDim = self.launch.grid;
  block.params = self.launch.params;
  if (self.form.runSimdGroup)
    runSimdGroupBySimdGroup(self);
  else
    self.runBatches();
}

void VectorGrid::runBatches() const {
  const uint64_t count = blocks.volume();
  const auto batch = std::clamp<uint64_t>(count / (workerCount() * batchesPerWorker), 1,
                                          maxThreadsPerBatch / (simdGroups.size() * form.width));
  while (!Cluster::running()->grid().failed()) {
    uint64_t next = nextBlock.fetch_add(batch, std::memory_order_relaxed);
    if (next >= count)
      return;
    for (uint64_t end = std::min(next + batch, count); next < end;) {
      Dim3 index = __warpcc_context.block.blockIdx = indexOfRank(next, blocks);
      uint32_t inRow = std::min<uint64_t>(end - next, blocks.x - index.x);
      runAlongX(inRow);
      next += inRow;
    }
  }
}

/// Block after block visits a short piece of many rows of an array, which defeats the processor's
/// prefetching. So where it can, this runs the first row of all the blocks, and then their second.
void VectorGrid::runAlongX(uint32_t blockCount) const {
  uint32_t together = form.isStreaming ? simdGroups.back().column + 1 : simdGroups.size();
  const uint32_t firstBlock = __warpcc_context.block.blockIdx.x;
  for (size_t first = 0; first < simdGroups.size(); first += together) {
    __warpcc_context.block.blockIdx.x = firstBlock;
    form.runBlocks(launch.params, &simdGroups[first], together, blockCount);
  }
}

} // namespace warpcc::cpu
