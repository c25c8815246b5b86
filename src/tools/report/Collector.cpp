#include "tools/report/Collector.h"

#include "driver/Build.h"
#include "driver/Inputs.h"
#include "driver/Planner.h"
#include "driver/Runner.h"
#include "driver/Targets.h"
#include "frontend/cache/HeaderCache.h"
#include "support/Error.h"
#include "support/Llvm.h"
#include "tools/report/KernelAnalyzer.h"

#include <llvm/Support/Threading.h>

#include <deque>

using llvm::Error;

namespace warpcc {
namespace {

class Collector : public CompileObserver {
public:
  Collector(const Plan &plan, const StudySettings &settings) {
    for (const auto &compile : plan.compiles) {
      const CudaJob &job = std::get<CudaJob>(compile);
      for (const DeviceJob &device : job.devices)
        byDevice[&device] = &studies.emplace_back(job.source, device, settings);
    }
  }

  void parsed(const DeviceJob &job, const llvm::Module &host) override {
    byDevice.at(&job)->readLaunches(host);
  }
  void optimizing(const DeviceJob &job, llvm::Module &device) override {
    byDevice.at(&job)->listen(device);
  }
  void optimized(const DeviceJob &job, llvm::Module &device) override {
    byDevice.at(&job)->analyse(device);
  }
  Error assemble(const DeviceJob &job, llvm::StringRef ptx) override {
    return byDevice.at(&job)->assemble(ptx);
  }

  std::deque<KernelAnalyzer> studies;

private:
  std::map<const DeviceJob *, KernelAnalyzer *> byDevice;
};

/// A whole build's command line is welcome: what is not CUDA source, and every output, is dropped.
Error keepOnlyDeviceWork(Options &options, const Toolkit &toolkit, Workspace &workspace) {
  if (options.processor != Processor::Gpu)
    return userError("a report is about code for a GPU; leave out --cpu and --emulate");
  std::string output = std::exchange(options.output, "");
  options.finalPhase = FinalPhase::Link;
  std::vector<Input> inputs;
  if (Error error = classifyInputs(options).moveInto(inputs))
    return error;
  if (Error error = output.empty() ? Error::success() : checkOutput(output, inputs))
    return error;
  options.inputs.clear();
  for (const Input &input : inputs)
    if (isCuda(input.language))
      options.inputs.push_back(input.path);
  if (options.inputs.empty())
    return userError("no CUDA source to report on; name a .cu file, or add '-x cu'");
  options.finalPhase = FinalPhase::Object;
  options.outputDirectory = workspace.directory();
  options.dependencies = {};
  options.launcher = {};
  options.keep = options.deviceLinkOnly = false;

  // A target that has only PTX is assembled for its own architecture.
  std::vector<DeviceTarget> targets;
  if (Error error = resolveTargets(options, toolkit).moveInto(targets))
    return error;
  for (const DeviceTarget &target : targets)
    if (target.cubins.empty())
      options.moreTargets.push_back({target.architecture.sm()});
  return Error::success();
}

} // namespace

llvm::Expected<std::vector<KernelReport>>
collectReports(Options options, const std::optional<LaunchShape> &launch, Workspace &workspace) {
  std::unique_ptr<cache::HeaderCache> cache = openHeaderCache(options);
  Toolkit toolkit;
  Plan plan;
  if (Error error =
          findToolkit(options, workspace, cache ? &cache->store : nullptr).moveInto(toolkit))
    return error;
  if (Error error = keepOnlyDeviceWork(options, toolkit, workspace))
    return error;
  if (Error error = planBuild(options, toolkit, workspace).moveInto(plan))
    return error;
  // Neither lines nor names change the code that is generated.
  for (auto &compile : plan.compiles)
    for (DeviceJob &device : std::get<CudaJob>(compile).devices)
      if (!options.deviceDebug)
        llvm::append_values(device.clangArguments, "-gline-directives-only",
                            "-fno-discard-value-names");

  StudySettings settings = {toolkit, workspace, launch, options.deviceDebug || options.lineInfo};
  Collector collector(plan, settings);
  StageTimes times;
  initializeLlvm();
  Error error = runPlan(plan, {workspace, times, options.verbose, &collector, cache.get()},
                        llvm::hardware_concurrency(options.threads).compute_thread_count());
  if (cache)
    cache->startBackgroundFill();
  if (error)
    return error;
  std::vector<KernelReport> kernels;
  for (KernelAnalyzer &study : collector.studies)
    llvm::append_range(kernels, study.results());
  return kernels;
}

} // namespace warpcc
