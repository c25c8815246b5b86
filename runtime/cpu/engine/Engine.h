// What the CUDA runtime API needs from the engine that executes device code.
#pragma once

#include "runtime/cpu/Abi.h"

#include <functional>
#include <memory>
#include <string>
#include <variant>

namespace warpcc::cpu {

class GridObserver;

/// A launch that the API has already checked against the device's limits.
struct Launch {
  const ModuleRecord *module = nullptr;
  const KernelRecord *kernel = nullptr;
  const std::byte *params = nullptr; ///< Laid out as `kernel->params` says.
  Dim3 grid, block, cluster;
  uint32_t dynamicSharedBytes = 0;
  bool cooperative = false;
  size_t stackLimit = 1024;     ///< cudaLimitStackSize.
  size_t heapLimit = 8U << 20U; ///< cudaLimitMallocHeapSize.
  GridObserver *observer = nullptr;
};

/// Each kind has the value of the sticky cudaError_t that it becomes.
enum class FaultKind : int {
  None = 0,
  OutOfMemory = 2,
  IllegalAddress = 700,
  Deadlock = 702,
  Assert = 710,
  StackOverflow = 714,
  IllegalInstruction = 715,
  MisalignedAddress = 716,
  InvalidAddressSpace = 717,
  Trap = 719,
};

/// Runs a grid and all that it launches, on the calling thread and the engine's pool. Several host
/// threads may call it at once. A fault stops the grid, and the engine reports it on stderr.
FaultKind runGrid(const Launch &launch);

/// Writes what kernels have printed to stdout. As on a GPU, the API does so whenever the host
/// waits for the device, before a host callback, and at reset and exit.
void flushDeviceOutput();

/// Frees all that kernels took with malloc or new, for cudaDeviceReset.
void resetDeviceHeap();

/// How many blocks run in parallel: the multiprocessor count that the device reports.
unsigned workerCount();

struct ChildGrid {
  Launch launch;
  std::shared_ptr<std::byte> params;
};

using ChildWork = std::variant<ChildGrid, std::function<void()>>;

// The rest is for runtime functions that device code calls.

const Launch &runningLaunch();

/// The calling device thread's last cudaError_t.
int &deviceThreadError();

/// Adds work that starts once the running grid has ended, and the work added before has finished
/// with all that it launched. Tail work comes after all other.
void addChildWork(ChildWork work, bool isTail);

/// Ends the calling device thread's grid with a fault. The caller's frames are dropped without
/// being unwound, so it must own no memory.
[[noreturn, gnu::format(printf, 2, 3)]] void raiseFault(FaultKind kind, const char *format, ...);

} // namespace warpcc::cpu
