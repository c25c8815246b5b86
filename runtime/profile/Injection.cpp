// NVIDIA's driver loads the library named in CUDA_INJECTION64_PATH when a process first uses CUDA,
// and calls its InitializeInjection. This one has CUPTI time every kernel, and appends the sums to
// a log that all processes of the program share.
#include "Cupti.h"
#include "GpuLock.h"
#include "Log.h"

#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <map>
#include <stdexcept>
#include <string_view>
#include <sys/uio.h>
#include <unistd.h>

namespace warpcc::profile {
namespace {

pid_t profiledProcess;
/// A copy that outlives every destructor, since the last entries are written during exit.
const char *logPath;

/// One write per entry, so that those of different processes do not mix. The file is opened each
/// time because a program may close descriptors that it does not know.
void append(Entry::Kind kind, std::string_view text = "", const LaunchStatistics &launches = {}) {
  Entry entry{kind, uint32_t(text.size()), launches};
  iovec parts[] = {{&entry, sizeof entry}, {const_cast<char *>(text.data()), text.size()}};
  int file = open(logPath, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0)
    return;
  // A failed write shows as a process that never finished.
  (void)!writev(file, parts, 2);
  close(file);
}

LaunchStatistics describe(const CUpti_ActivityKernel10 &kernel) {
  uint64_t time = kernel.end - kernel.start;
  return {.count = 1,
          .total = time,
          .shortest = time,
          .longest = time,
          .grid = {kernel.gridX, kernel.gridY, kernel.gridZ},
          .block = {kernel.blockX, kernel.blockY, kernel.blockZ},
          .registers = kernel.registersPerThread,
          .sharedBytes = uint32_t(kernel.staticSharedMemory + kernel.dynamicSharedMemory),
          .localBytes = kernel.localMemoryPerThread};
}

void provideBuffer(uint8_t **buffer, size_t *size, size_t *maxRecords) {
  *size = 1 << 20;
  *buffer = static_cast<uint8_t *>(std::calloc(*size, 1));
  *maxRecords = 0;
}

void consumeBuffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t, size_t used) {
  std::map<std::string_view, LaunchStatistics> kernels;
  size_t untimed = 0;
  CUPTI_FUNCTION(cuptiActivityGetNumDroppedRecords)(context, stream, &untimed);
  auto *next = CUPTI_FUNCTION(cuptiActivityGetNextRecord);
  for (CUpti_Activity *record = nullptr; next(buffer, used, &record) == CUPTI_SUCCESS;) {
    if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      continue;
    const auto &kernel = *reinterpret_cast<CUpti_ActivityKernel10 *>(record);
    if (kernel.start == 0 || kernel.end < kernel.start)
      ++untimed;
    else
      kernels[kernel.name ? kernel.name : "(unnamed)"].add(describe(kernel));
  }
  for (const auto &[symbol, launches] : kernels)
    append(Entry::Kernel, symbol, launches);
  if (untimed)
    append(Entry::Untimed, "", {.count = untimed});
  std::free(buffer);
}

void finish() {
  // A child of fork inherits this handler and the parent's records.
  if (getpid() != profiledProcess)
    return;
  stopTakingTurns();
  if (CUPTI_FUNCTION(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) == CUPTI_SUCCESS)
    append(Entry::Finished);
}

void start() {
  loadCupti();
  CUPTI_CALL(cuptiActivityRegisterCallbacks, provideBuffer, consumeBuffer);
  CUPTI_CALL(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  if (const char *lock = std::getenv(lockVariable))
    takeTurns(lock);
  profiledProcess = getpid();
  std::atexit(finish);
  append(Entry::Started);
}

} // namespace

extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  const char *path = std::getenv(logVariable);
  if (!path || logPath)
    return 1;
  logPath = strdup(path);
  try {
    start();
  } catch (const std::exception &problem) {
    // The program still runs, and `warpcc profile` reports this afterwards.
    append(Entry::Failed, problem.what());
  }
  return 1;
}

} // namespace warpcc::profile
