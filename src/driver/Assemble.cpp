// ptxas can share a file's kernels between threads, and makes the same code with any number of them
// from two up. But it notes its options in the cubin. So whether it gets the option depends on the PTX alone, and
// the one digit that depends on the machine is overwritten afterwards.
#include "driver/Assemble.h"

#include "support/JobserverTokens.h"

#include <llvm/Support/FileSystem.h>

using llvm::Error;

namespace warpcc {

constexpr unsigned maxThreadCount = 8;
/// Below this, starting the threads takes what they would save.
constexpr size_t minByteCount = 8 << 10;

/// Page faults take a fifth of a short run's time, and huge pages avoid most. But with threads, ptxas
/// reserves three megabytes for each kernel until the end, and touches little of them. On the heap
/// that takes half a megabyte a kernel; in mappings of their own, less memory and more time.
static std::string heapTunables(size_t kernels, bool split) {
  constexpr size_t maxKernelsInHugePages = 32, maxKernelsOnHeap = 256;
  if (kernels <= maxKernelsInHugePages)
    return "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000:"
           "glibc.malloc.mmap_threshold=0x2000000";
  return split && kernels > maxKernelsOnHeap ? "glibc.malloc.mmap_threshold=0x20000" : "";
}

static Error assembleOnSpareCores(Command ptxas, unsigned kernels, const RunContext &context,
                                  std::string &log) {
  // Every compile has two threads, one for each side.
  JobserverTokens spare(std::min(kernels, maxThreadCount) - 2);
  std::string option = "-split-compile", threads = std::to_string(spare.count() + 2);
  llvm::append_values(ptxas.argv, option, threads);
  if (Error error = context.run(ptxas, &log))
    return error;
  if (threads == "2" || !llvm::sys::fs::is_regular_file(ptxas.output))
    return Error::success();

  llvm::Expected<std::string> cubin = readFile(ptxas.output);
  if (!cubin)
    return cubin.takeError();
  // The note comes ahead of the program's own data.
  if (size_t note = cubin->find(option + " " + threads); note != std::string::npos)
    (*cubin)[note + option.size() + 1] = '2';
  return context.workspace.write(ptxas.output, *cubin);
}

static llvm::Expected<llvm::StringMap<KernelResources>>
runPtxas(const DeviceJob &job, llvm::StringRef ptx, const RunContext &context, std::string &log) {
  log.clear();
  if (Error error = context.workspace.write(job.ptxPath, ptx))
    return error;
  size_t kernels = ptx.count(".entry ");
  bool split = job.maySplitAssembly && kernels > 1 && ptx.size() >= minByteCount;
  llvm::StringMap<KernelResources> resources;
  for (Command ptxas : job.assemble) {
    ptxas.tunables = heapTunables(kernels, split);
    if (Error error =
            split ? assembleOnSpareCores(ptxas, kernels, context, log) : context.run(ptxas, &log))
      return error;
    if (!llvm::sys::fs::is_regular_file(ptxas.output))
      continue;
    llvm::Expected<std::string> cubin = readFile(ptxas.output);
    if (!cubin)
      return cubin.takeError();
    readCubinResources(*cubin, resources);
  }
  return resources;
}

Error assemble(const DeviceJob &job, RegisterLimits &limits, const RunContext &context,
               std::string &log) {
  auto assembleCurrentPtx = [&] { return runPtxas(job, limits.getPtx(), context, log); };
  llvm::Expected<llvm::StringMap<KernelResources>> resources = assembleCurrentPtx();
  if (resources && limits.addLimits(*resources)) {
    resources = assembleCurrentPtx();
    if (resources && limits.removeSpillingLimits(*resources))
      resources = assembleCurrentPtx();
    // Inline PTX can need more registers than a limit allows.
    if (!resources) {
      llvm::consumeError(resources.takeError());
      limits.removeLimits();
      resources = assembleCurrentPtx();
    }
  }
  if (!resources)
    return resources.takeError();
  return job.embedsPtx && limits.addJitFallbacks()
             ? context.workspace.write(job.ptxPath, limits.getPtx())
             : Error::success();
}

} // namespace warpcc
