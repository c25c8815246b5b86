#include "tools/Devices.h"

#include "driver/Gpus.h"
#include "runtime/cpu/api/HostMachine.h"
#include "support/Error.h"

#include <llvm/Support/Threading.h>
#include <llvm/TargetParser/Host.h>

namespace warpcc {

constexpr int kib = 1024, mib = kib * kib;

static void row(const char *label, const char *format, auto... values) {
  llvm::outs() << llvm::formatv("  {0,-17}", label) << llvm::formatv(format, values...) << '\n';
}

static void printCpu(size_t memory) {
  llvm::outs() << llvm::formatv("CPU: {0} (for programs built with --cpu, at any -arch)\n",
                                llvm::sys::getHostCPUName());
  row("memory", "{0} MiB", memory / mib);
  row("multiprocessors", "{0}, one for each hardware thread",
      llvm::hardware_concurrency().compute_thread_count());
}

static void printGpu(size_t index, const GpuInfo &gpu) {
  llvm::outs() << llvm::formatv("GPU {0}: {1} (sm_{2}{3})\n", index, gpu.name, gpu.major,
                                gpu.minor);
  row("driver", "CUDA {0}.{1}", gpu.driverVersion / 1000, gpu.driverVersion % 1000 / 10);
  row("memory", "{0} MiB, {1} KiB of L2 cache, {2} KiB constant", gpu.memory / mib,
      gpu.l2Cache / kib, gpu.constantMemory / kib);
  row("multiprocessors", "{0}, each with {1} threads and {2} KiB shared", gpu.multiprocessors,
      gpu.threadsPerMultiprocessor, gpu.sharedPerMultiprocessor / kib);
  row("per block", "{0} threads, {1} registers, {2} KiB shared ({3} KiB on request)",
      gpu.threadsPerBlock, gpu.registersPerBlock, gpu.sharedPerBlock / kib,
      gpu.sharedPerBlockOptIn / kib);
  row("warp", "{0} threads", gpu.warpSize);
  row("largest block", "{0} x {1} x {2}", gpu.maxBlock[0], gpu.maxBlock[1], gpu.maxBlock[2]);
  row("largest grid", "{0} x {1} x {2}", gpu.maxGrid[0], gpu.maxGrid[1], gpu.maxGrid[2]);
}

llvm::Expected<int> runDevices(llvm::ArrayRef<std::string> args) {
  if (args.size() == 1 && llvm::is_contained({"--help", "-h"}, args.front())) {
    llvm::outs() << "Usage: warpcc devices\n\nLists the GPUs and the CPU device.\n";
    return 0;
  }
  if (!args.empty())
    return userError("'warpcc devices' takes no arguments, but got '{0}'", args.front());
  const std::optional<size_t> cpuMemory = cpu::deviceMemoryBytes();
  if (!cpuMemory)
    return userError(cpu::badMemorySetting);
  // Having no GPU is an answer, and no failure of this command.
  if (llvm::Expected<std::vector<GpuInfo>> gpus = queryGpus())
    for (auto [index, gpu] : llvm::enumerate(*gpus))
      printGpu(index, gpu);
  else
    llvm::outs() << "No GPU: " << llvm::toString(gpus.takeError()) << ".\n";
  printCpu(*cpuMemory);
  return 0;
}

} // namespace warpcc
