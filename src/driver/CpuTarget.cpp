#include "driver/CpuTarget.h"

#include "cpu/HostCalls.h"
#include "cpu/Pipeline.h"
#include "support/Resources.h"
#include "support/Workspace.h"

namespace warpcc {

/// Later generations bring tensor core instructions that the CPU target lacks.
constexpr unsigned newestPreferred = 90;

DeviceTarget chooseCpuTarget(llvm::ArrayRef<DeviceTarget> targets) {
  llvm::ArrayRef preferred = targets.take_while(
      [](const DeviceTarget &target) { return target.architecture.number <= newestPreferred; });
  return preferred.empty() ? targets.front() : preferred.back();
}

static std::string wantedProcessor(const Options &options) {
  for (llvm::StringRef flag : llvm::reverse(options.hostCompilerFlags))
    if (flag.consume_front("-march="))
      return flag.str();
  return options.staysOnThisMachine ? "native" : "";
}

CpuOptions cpuOptions(const BuildContext &build, const Architecture &architecture) {
  const Options &options = build.options;
  return {.architecture = architecture.number,
          .emulate = options.processor == Processor::EmulatedGpu && !options.check,
          .check = options.check,
          .optimize = options.gpu.optimize,
          .processor = wantedProcessor(options),
          .vectorize =
              options.processor == Processor::Cpu && options.gpu.optimize && !options.deviceDebug,
          .vectorizeAll = options.cpuVectorizeAll,
          .engineRemarks = options.cpuRemarks,
          .largeStaticShared = !architecture.suffix.empty(),
          .relocatable = options.gpu.relocatable,
          .keepDebugInfo = options.deviceDebug || options.lineInfo || options.hostDebug,
          .verifyEach = options.gpu.verifyEach,
          .systemDirectories = getSystemDirectories(build)};
}

void planCpuJoin(CudaJob &job, const Toolkit &toolkit, const std::string &scratch) {
  std::string &device = job.devices.front().objectPath, joined = scratch + ".joined.o";
  device = scratch + ".device.o";
  job.hostObjectPath = scratch + ".host.o";
  job.join = {
      {{"ld", "-r", job.hostObjectPath, device, cpuRuntimePath(toolkit), "-o", joined}, joined},
      {{"objcopy", ("--localize-symbol=" + cpuModuleSymbol).str(), joined, job.output},
       job.output}};
}

llvm::Error adaptHostToCpu(llvm::Module &host) {
  registerCpuModule(host);
  llvm::Expected<std::string> missing = readFile(resourcePath("cpu-runtime.missing"));
  return missing ? checkHostCalls(host, *missing) : missing.takeError();
}

std::string cpuRuntimePath(const Toolkit &toolkit) {
  return resourcePath(toolkit.major == 12 ? "cpu-runtime-12.o" : "cpu-runtime.o");
}

} // namespace warpcc
