#include "driver/Build.h"

#include "driver/CMakeProbe.h"
#include "driver/Crash.h"
#include "driver/Link.h"
#include "driver/Planner.h"
#include "driver/Runner.h"
#include "frontend/cache/HeaderCache.h"
#include "support/Error.h"
#include "support/Llvm.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

#include <unistd.h>

using llvm::Error;
namespace fs = llvm::sys::fs;

namespace warpcc {

static Error reportTimes(StageTimes &times, const std::string &file) {
  if (file.empty()) {
    times.printTable(llvm::errs());
    return Error::success();
  }
  std::error_code failure;
  llvm::raw_fd_ostream out(file, failure, fs::OF_Append);
  if (failure)
    return userError("cannot write '{0}': {1}", file, failure.message());
  times.printCsv(out);
  return Error::success();
}

static unsigned threadCount(const Options &options) {
  // Text for the standard output comes in the order of the sources.
  if (options.finalPhase == FinalPhase::Preprocess ||
      options.finalPhase == FinalPhase::Dependencies)
    return 1;
  return llvm::hardware_concurrency(options.threads).compute_thread_count();
}

static Error planAndRun(const Options &options, const Toolkit &toolkit, Workspace &workspace,
                        StageTimes &times, cache::HeaderCache *cache) {
  llvm::Expected<Plan> plan = planBuild(options, toolkit, workspace);
  if (!plan)
    return plan.takeError();
  if (options.dryRun) {
    for (const auto &compile : plan->compiles)
      llvm::errs() << std::visit([](const auto &step) { return describe(step); }, compile);
    for (const Command &link : plan->links)
      llvm::errs() << describe(link);
    return Error::success();
  }
  if (options.clean) {
    for (const std::string &output : plan->outputs)
      if (std::error_code failure =
              fs::is_regular_file(output) ? fs::remove(output) : std::error_code())
        return userError("cannot delete '{0}': {1}", output, failure.message());
    return Error::success();
  }
  initializeLlvm();
  reportFutureCrash(options, workspace.directory());
  RunContext context = {workspace, times, options.verbose, nullptr, cache};
  context.isOnlyCompile = plan->compiles.size() == 1;
  Error error = runPlan(*plan, context, threadCount(options));
  if (cache)
    cache->startBackgroundFill();
  if (error)
    return error;
  return options.time ? reportTimes(times, options.timeFile) : Error::success();
}

/// The input, if it is one executable for `--run`. Meson quotes it for the shell that nvcc uses.
static std::optional<std::string> givenProgram(const Options &options) {
  if (!options.run || options.inputs.size() != 1 || options.language)
    return std::nullopt;
  llvm::StringRef name = llvm::StringRef(options.inputs[0]).trim('"');
  if (!llvm::is_contained({"", ".out", ".exe"}, llvm::sys::path::extension(name)) ||
      !fs::can_execute(name))
    return std::nullopt;
  return name.str();
}

std::unique_ptr<cache::HeaderCache> openHeaderCache(const Options &options) {
  if (!options.noCache)
    if (std::optional store = llvm::expectedToOptional(cache::Store::open()))
      return std::make_unique<cache::HeaderCache>(*store, cache::HeaderCache::Filling::OnDemand);
  return nullptr;
}

Error build(const Options &options, Workspace &workspace) {
  StageTimes times;
  std::unique_ptr<cache::HeaderCache> cache = openHeaderCache(options);
  Toolkit toolkit;
  if (Error error =
          findToolkit(options, workspace, cache ? &cache->store : nullptr).moveInto(toolkit))
    return error;
  if (options.listVirtualArchitectures || options.listRealArchitectures) {
    llvm::outs() << listArchitectures(options, toolkit);
    return Error::success();
  }
  if (options.verbose || options.dryRun)
    llvm::errs() << describeToolkit(toolkit, options);
  if (!givenProgram(options))
    if (Error error = planAndRun(options, toolkit, workspace, times, cache.get())) {
      if (!workspace.sawCrash())
        return error;
      printError(std::move(error));
      return leaveReproducer(options, workspace);
    }
  // The program is about to take this process's place.
  if (options.run || options.runsAfterwards)
    setenv("LD_LIBRARY_PATH",
           withDirectoryFirst(toolkit.libraryDirectory(), "LD_LIBRARY_PATH").c_str(),
           /*replace=*/1);
  return Error::success();
}

/// Becomes the program, so that its signals and its exit status are the user's to see.
static Error execProgram(const Options &options) {
  std::string program = givenProgram(options).value_or(linkOutput(options));
  Command command = {{program.find('/') == std::string::npos ? "./" + program : program}};
  llvm::append_range(command.argv, options.runArguments);
  if (options.dryRun || options.verbose)
    llvm::errs() << describe(command);
  if (options.dryRun)
    return Error::success();
  llvm::outs().flush();
  execv(command.argv[0].c_str(), argvOf(command.argv).data());
  return userError("cannot run '{0}': {1}", program, std::strerror(errno));
}

Error build(const Options &options) {
  if (options.run && (options.finalPhase != FinalPhase::Link || options.deviceLinkOnly ||
                      options.sharedLibrary || options.partialLink))
    return userError("--run needs a program, and this command links none");
  std::unique_ptr<Workspace> workspace;
  if (Error error = Workspace::create().moveInto(workspace))
    return error;
  if (Error error = build(options, *workspace))
    return error;
  workspace.reset();
  return options.run && !options.clean ? execProgram(options) : Error::success();
}

std::string versionText(const Options &options) {
  std::string text = "warpcc " WARPCC_VERSION ", on Clang and LLVM " LLVM_VERSION_STRING "\n";
  std::unique_ptr<Workspace> workspace;
  Toolkit toolkit;
  Error error = Workspace::create().moveInto(workspace);
  if (!error)
    error = findToolkit(options, *workspace).moveInto(toolkit);
  if (error)
    return text + llvm::toString(std::move(error)) + "\n";
  // Build systems recognise nvcc, and read the CUDA version, by these words.
  return text + llvm::formatv("Toolkit: {0}\n"
                              "Compatible with nvcc: NVIDIA (R) Cuda compiler driver\n"
                              "Cuda compilation tools, release {1}.{2}, V{1}.{2}.{3}\n",
                              toolkit.root, toolkit.major, toolkit.minor, toolkit.build)
                    .str();
}

} // namespace warpcc
