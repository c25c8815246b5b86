#include "tools/report/Occupancy.h"

#include "passes/Kernels.h"
#include "runtime/cpu/Multiprocessors.h"

#include <cuda_occupancy.h>

#include <set>

namespace warpcc {

constexpr int maxThreadCount = 1024, registerFile = 65536, usualShared = 48 * 1024;

static cudaOccDeviceProp describe(const Architecture &architecture) {
  cpu::Multiprocessor unit = cpu::multiprocessorOf(architecture.number);
  cudaOccDeviceProp device;
  device.computeMajor = architecture.number / 10;
  device.computeMinor = architecture.number % 10;
  device.maxThreadsPerBlock = maxThreadCount;
  device.maxThreadsPerMultiprocessor = unit.threads;
  device.regsPerBlock = device.regsPerMultiprocessor = registerFile;
  device.warpSize = warpSize;
  device.numSms = 1;
  device.sharedMemPerBlock = usualShared;
  device.sharedMemPerMultiprocessor = unit.sharedBytes();
  device.reservedSharedMemPerBlock = unit.reservedSharedBytes();
  device.sharedMemPerBlockOptin = unit.sharedBytes() - unit.reservedSharedBytes();
  return device;
}

/// Where several limits meet, the one that no change to the kernel could lift is named.
static const char *limitOf(const cudaOccResult &result) {
  for (auto [factor, name] : {std::pair(OCC_LIMIT_WARPS, "warps"),
                              {OCC_LIMIT_BLOCKS, "blocks"},
                              {OCC_LIMIT_REGISTERS, "registers"},
                              {OCC_LIMIT_SHARED_MEMORY, "shared memory"}})
    if (result.limitingFactors & factor)
      return name;
  return "barriers";
}

std::vector<Occupancy> occupancyOf(const KernelReport &kernel, const Architecture &architecture,
                                   unsigned largestBlock) {
  cudaOccDeviceProp device = describe(architecture);
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = maxThreadCount;
  function.numRegs = kernel.resources.registers;
  function.sharedSizeBytes = kernel.resources.shared;
  function.numBlockBarriers = kernel.resources.barriers;
  // A program that asks for more than the usual amount is taken to have opted in.
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = kernel.launch ? kernel.launch->sharedBytes.value_or(0) : 0;

  std::set<unsigned> sizes = {kernel.launch ? kernel.launch->threads() : warpSize};
  for (unsigned threads = warpSize; threads <= maxThreadCount; threads += warpSize)
    sizes.insert(threads);
  std::vector<Occupancy> points;
  for (unsigned threads : sizes) {
    cudaOccResult result = {};
    cudaOccDeviceState state;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, threads,
                                                function.maxDynamicSharedSizeBytes))
      points.push_back({threads, 0, 0, "unknown"});
    else if (threads > largestBlock)
      points.push_back({threads, 0, 0, threads > maxThreadCount ? "block size" : "launch bounds"});
    else
      points.push_back({threads, unsigned(result.activeBlocksPerMultiprocessor),
                        unsigned(llvm::divideNearest(100 * result.activeBlocksPerMultiprocessor *
                                                         llvm::alignTo(threads, warpSize),
                                                     device.maxThreadsPerMultiprocessor)),
                        limitOf(result)});
  }
  return points;
}

/// Among equals, a block near the customary 256 threads.
const Occupancy &KernelReport::usualOccupancy() const {
  return *std::ranges::max_element(occupancy, {}, [&](const Occupancy &point) {
    return std::tuple(launch && launch->threads() == point.threads, point.percent,
                      -std::abs(int(point.threads) - 256));
  });
}

} // namespace warpcc
