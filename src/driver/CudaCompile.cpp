#include "driver/CudaCompile.h"

#include "cpu/Pipeline.h"
#include "cpu/check/Instrument.h"
#include "driver/Assemble.h"
#include "driver/CpuTarget.h"
#include "driver/DependencyRule.h"
#include "driver/SideSchedule.h"
#include "frontend/OpenMp.h"
#include "frontend/TranslationUnit.h"
#include "gpu/Builtins.h"
#include "gpu/DeviceLaunches.h"
#include "gpu/Pipeline.h"
#include "gpu/PtxEmitter.h"
#include "gpu/PtxSymbols.h"
#include "gpu/Sections.h"
#include "gpu/variants/HostGuards.h"
#include "passes/Kernels.h"
#include "support/Error.h"
#include "support/Parallel.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/WithColor.h>

#include <deque>

using llvm::Error;

namespace warpcc {
namespace {

/// What one compile of a device side leaves for its caller.
struct DeviceAttempt {
  GpuOptions options;
  VariantTable &variants;
  FaultIsolation isolation;
  std::string assemblerLog;
  bool hasAssemblerFailed = false;
};

class CudaCompile {
public:
  CudaCompile(const CudaJob &job, const RunContext &context)
      : job(job), context(context), variants(job.devices.size()),
        schedule(job.devices.size() + (job.finalPhase == FinalPhase::Object), printed) {
    if (job.finalPhase == FinalPhase::Object)
      host = &sides.emplace_back(job.hostClangArguments);
    for (const DeviceJob &device : job.devices)
      sides.emplace_back(device.clangArguments, job.hostClangArguments);
  }

  Error run() {
    Error error =
        runInParallel(sides.size(), sides.size(), [&](size_t index) { return runSide(index); });
    if (!schedule.parseSucceeded())
      return error;
    for (TranslationUnit &side : sides)
      printed.printNew(side.takeDiagnostics());
    if (error)
      return error;
    if (host)
      for (const std::string &message :
           findLayoutMismatches(sides.back().getKernels(), host->getKernels()))
        llvm::WithColor::warning(llvm::errs(), "warpcc") << message << '\n';
    if (Error error = host && !context.observer ? writeObject() : Error::success())
      return error;
    return job.dependencies ? writeDependencies(*job.dependencies) : Error::success();
  }

private:
  template <class Work> auto stage(const llvm::Twine &name, Work &&work) {
    return context.times.time(name.str(), job.source, work);
  }

  Error runSide(size_t index) {
    TranslationUnit &side = sides[index];
    const DeviceJob *device = &side == host ? nullptr : &job.devices[index - (host ? 1 : 0)];
    std::string name = device ? device->gpu.architecture.compute() : "host";
    return schedule.run(
        index, side,
        [&] { return stage(name + " parse", [&] { return side.generateIr(context.cache); }); },
        [&] {
          if (!device)
            return context.observer ? Error::success() : compileHost();
          if (Error error = compileDeviceOrRetry(*device, side))
            return error;
          return ++devicesDone == job.devices.size() ? bundleDevices() : Error::success();
        });
  }

  /// The last device to finish does this, while the host may still be at work.
  Error bundleDevices() {
    if (context.observer || !job.fatbinary)
      return Error::success();
    return schedule.awaitParses() ? context.run(*job.fatbinary) : reportedError();
  }

  /// Nothing leaves the process until every side has parsed.
  Error write(llvm::StringRef path, llvm::StringRef contents) {
    return schedule.awaitParses() ? context.workspace.write(path, contents) : reportedError();
  }

  Error compileHost() {
    applyHostLinkage(host->module(), job.hostLinkage);
    if (!job.join.empty())
      if (Error error = adaptHostToCpu(host->module()))
        return error;
    if (!job.join.empty() && job.devices.front().cpu->check)
      cpu::instrumentHost(host->module());
    if (job.hasGuard)
      if (Error error = guardLaunches(host->module()))
        return error;
    if (Error error = lowerOpenMpToGomp(host->module()))
      return error;
    return stage("host code", [&] { return host->emitObject().moveInto(object); });
  }

  /// A crash or a failure of ptxas costs the variant that caused it, or else all variants.
  Error compileDeviceOrRetry(const DeviceJob &device, TranslationUnit &side) {
    constexpr size_t maxRetryCount = 4;
    llvm::CrashRecoveryContext::Enable();
    for (DeviceAttempt attempt = {device.gpu, variants[&device - job.devices.data()]};;) {
      std::optional<Error> result;
      auto compile = [&] { result = compileDevice(device, side, attempt); };
      bool mayRetry = attempt.options.variants && !context.observer;
      if (mayRetry)
        llvm::CrashRecoveryContext().RunSafely(compile);
      else
        compile();
      if (result && !(mayRetry && attempt.hasAssemblerFailed)) {
        llvm::errs() << attempt.assemblerLog;
        if (!*result && attempt.options.variants != device.gpu.variants)
          warnOfLostVariants("variants");
        else if (!*result)
          for (llvm::StringRef work : attempt.isolation.excludedWork.keys())
            warnOfLostVariants("'" + work + "'");
        return std::move(*result);
      }
      if (result)
        llvm::consumeError(std::move(*result));
      std::string culprit = std::exchange(attempt.isolation.activeWork, "");
      attempt.options.variants =
          !culprit.empty() && attempt.isolation.excludedWork.size() < maxRetryCount;
      attempt.isolation.excludedWork.insert(culprit);
      attempt.hasAssemblerFailed = false;
      side.abandon();
      if (Error error = side.generateIr(context.cache))
        return error;
    }
  }

  void warnOfLostVariants(const llvm::Twine &what) {
    llvm::WithColor::warning(llvm::errs(), "warpcc")
        << job.source << ": internal error while building " << what
        << "; the program is correct without, but may be slower\n";
  }

  /// Only a kernel with lambdas has to wait for the host's parse.
  Error adoptHostSymbols(TranslationUnit &side) {
    if (!host || llvm::all_of(side.getKernels(), [](const KernelSignature &kernel) {
          return kernel.lambdaIdentity.empty();
        }))
      return Error::success();
    if (!schedule.awaitParses())
      return reportedError();
    warpcc::adoptHostSymbols(side.module(), side.getKernels(), host->getKernels());
    return Error::success();
  }

  Error assembleDevice(const DeviceJob &device, TranslationUnit &side, llvm::StringRef ptx,
                       DeviceAttempt &attempt) {
    if (!schedule.awaitParses())
      return reportedError();
    llvm::StringMap<bool> mayEscape;
    for (const KernelSignature &kernel : side.getKernels())
      mayEscape[kernel.symbol] = false;
    for (const KernelSignature &kernel : host ? host->getKernels() : side.getKernels())
      mayEscape[kernel.symbol] = kernel.mayEscape;
    RegisterLimits limits(side.module(), ptx, mayEscape,
                          {job.hasGuard, !device.gpu.optimize, device.gpu.relocatable});
    if (Error error = assemble(device, limits, context, attempt.assemblerLog)) {
      attempt.hasAssemblerFailed = true;
      for (const llvm::Function &function : side.module())
        if (isKernel(function) && !mayEscape.contains(function.getName()) &&
            attempt.assemblerLog.contains(("'" + function.getName() + "' ").str()))
          attempt.isolation.activeWork = function.getName();
      return error;
    }
    limits.recordFallbacks(attempt.variants);
    return Error::success();
  }

  Error compileDevice(const DeviceJob &device, TranslationUnit &side, DeviceAttempt &attempt) {
    if (Error error = adoptHostSymbols(side))
      return error;
    if (context.observer) {
      if (!schedule.awaitParses())
        return reportedError();
      std::lock_guard lock(readingHost);
      context.observer->parsed(device, host->module());
    }
    llvm::Module &module = side.module();
    std::string name = device.gpu.architecture.compute();
    if (!device.cpu)
      lowerDeviceLaunches(module);
    if (Error error =
            stage(name + " builtins", [&] { return resolveBuiltins(module, device.gpu); }))
      return error;
    if (context.observer)
      context.observer->optimizing(device, module);
    if (!device.cpu || device.cpu->emulate)
      attempt.variants = stage(name + " optimise", [&] {
        return runGpuPipeline(module, attempt.options, attempt.isolation);
      });
    if (context.observer)
      context.observer->optimized(device, module);
    if (device.cpu)
      if (Error error =
              stage(name + " retarget", [&] { return runCpuPipeline(module, *device.cpu); }))
        return error;
    if (!device.assemble.empty())
      reportUndefinedFunctions(module);
    if (!device.irPath.empty())
      if (Error error = write(device.irPath, llvm::formatv("{0}", module).str()))
        return error;
    if (!device.objectPath.empty())
      return write(device.objectPath,
                   stage(name + " CPU code", [&] { return emitCpuObject(module, *device.cpu); }));
    if (device.ptxPath.empty())
      return Error::success();

    if (Error error = checkSymbolsForPtx(module))
      return error;
    std::string ptx = stage(name + " PTX", [&] { return emitPtx(module, device.gpu); });
    if (side.hasErrors())
      return reportedError();
    if (context.observer)
      return context.observer->assemble(device, ptx);
    return assembleDevice(device, side, ptx, attempt);
  }

  Error joinForCpu() {
    if (Error error = context.workspace.write(job.hostObjectPath, object))
      return error;
    for (const Command &command : job.join)
      if (Error error = context.run(command))
        return error;
    return Error::success();
  }

  Error writeObject() {
    for (const VariantTable &table : llvm::drop_begin(variants))
      variants.front().merge(table);
    if (Error error = fillSection(object, {variantSection}, variants.front().bytes()))
      return error;
    if (!job.join.empty())
      return joinForCpu();
    llvm::Expected<std::string> fatbin = readFile(job.fatbinary->output);
    if (!fatbin)
      return fatbin.takeError();
    if (Error error = fillSection(object, {".nv_fatbin", "__nv_relfatbin"}, *fatbin))
      return error;
    return context.workspace.write(job.output, object);
  }

  Error writeDependencies(const DependencyFile &file) {
    return context.workspace.write(file.path, dependencyRule(file, sides));
  }

  const CudaJob &job;
  const RunContext &context;
  /// For each device.
  std::vector<VariantTable> variants;
  /// The host, if there is one, then each device.
  std::deque<TranslationUnit> sides;
  TranslationUnit *host = nullptr;
  PrintedDiagnostics printed;
  SideSchedule schedule;
  std::atomic<size_t> devicesDone = 0;
  std::mutex readingHost;
  std::string object;
};

} // namespace

Error compileCuda(const CudaJob &job, const RunContext &context) {
  auto compile = std::make_unique<CudaCompile>(job, context);
  Error error = compile->run();
  if (context.isOnlyCompile)
    llvm::BuryPointer(std::move(compile));
  return error;
}

} // namespace warpcc
