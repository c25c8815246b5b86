#include "tools/Run.h"

#include "driver/Build.h"
#include "driver/Gpus.h"
#include "driver/OptionParser.h"
#include "driver/Targets.h"
#include "support/Error.h"
#include "support/Resources.h"
#include "support/Workspace.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <unistd.h>

namespace warpcc {

constexpr const char *synopsis = "warpcc run FILE... [OPTIONS] [-- ARGS...]";
constexpr const char *description = R"(

Builds a program and runs it with ARGS: on the GPU if there is one, else on the CPU.

  --cpu                 Run on the CPU in any case
  --check               The same, and report memory errors, data races and failed calls
  -o FILE               Keep the program
  -arch, -I, -D, -O...  Any of warpcc's options
)";

/// Reads the options, and adds those that suit the machine wherever the user has not chosen.
static llvm::Expected<Options> optionsForThisMachine(Arguments args) {
  llvm::Expected<Options> given = parseOptions(args);
  if (!given)
    return given.takeError();
  if (given->help)
    return given;
  if (given->inputs.empty())
    return userError("'warpcc run' needs a file: {0}", synopsis);
  for (const std::string &input : llvm::drop_begin(given->inputs))
    if (!llvm::sys::fs::exists(input))
      return userError("there is no file '{0}'; the program's own arguments go after '--'", input);
  if (given->finalPhase != FinalPhase::Link || given->sharedLibrary || given->dryRun)
    return userError("'warpcc run' builds an executable, so it takes no option that stops short of "
                     "one, such as -c, -shared or --dryrun");
  if (given->processor != Processor::Gpu)
    return given;
  if (llvm::Expected<std::vector<GpuInfo>> gpus = queryGpus(); !gpus) {
    llvm::errs() << "warpcc: running on the CPU: " << llvm::toString(gpus.takeError()) << '\n';
    args.push_back("--cpu");
    return parseOptions(args);
  }
  if (given->target.arch.empty() && given->target.codes.empty() && given->moreTargets.empty())
    args.push_back("-arch=native");
  // Failed calls are explained at the lines that libbacktrace finds.
  llvm::append_values(args, "-Xcompiler=-gdwarf-4", given->hostDebug ? "-g" : "-Xcompiler=-g1");
  return parseOptions(args);
}

/// Links runtime/check/gpu into the program, and tells it what only the build knows.
static llvm::Error explainFailedCalls(Options &options, Workspace &workspace) {
  llvm::Expected<Toolkit> toolkit = findToolkit(options, workspace);
  if (!toolkit || !toolkit->suitsOurRuntimes())
    return toolkit.takeError();
  llvm::append_values(options.linkerFlags, resourcePath("failed-calls.o"),
                      "@" + resourcePath("failed-calls.flags"));
  llvm::Expected<std::vector<DeviceTarget>> targets = resolveTargets(options, *toolkit);
  if (!targets)
    return targets.takeError();
  std::vector<std::string> names;
  for (const DeviceTarget &target : *targets)
    names.push_back(target.architecture.sm());
  setenv("WARPCC_RUN_TARGETS", llvm::join(names, " and ").c_str(), 1);
  setenv("WARPCC_RUN_SYSTEM_FOLDERS",
         (toolkit->includeDirectory() + "\n" + resourcePath("")).c_str(), 1);
  return llvm::Error::success();
}

/// The open file outlives the workspace, so nothing is left behind however the program ends.
static llvm::Expected<int> buildAndOpen(Options options) {
  llvm::Expected<std::unique_ptr<Workspace>> workspace = Workspace::create();
  if (!workspace)
    return workspace.takeError();
  options.runsAfterwards = true;
  options.staysOnThisMachine = options.output.empty();
  if (options.output.empty())
    options.output = ((*workspace)->directory() + "/program").str();
  if (options.processor == Processor::Gpu && options.cudart != CudartLinkage::None)
    if (llvm::Error error = explainFailedCalls(options, **workspace))
      return error;
  if (llvm::Error error = build(options, **workspace))
    return error;
  return llvm::sys::fs::openNativeFileForRead(options.output);
}

llvm::Expected<int> runProgram(llvm::ArrayRef<std::string> args) {
  const std::string *separator = llvm::find(args, "--");
  llvm::Expected<Options> options = optionsForThisMachine({args.begin(), separator});
  if (!options)
    return options.takeError();
  if (options->help) {
    llvm::outs() << "Usage: " << synopsis << description;
    return 0;
  }
  llvm::Expected<int> program = buildAndOpen(*options);
  if (!program)
    return program.takeError();

  // Programs look for their data beside argv[0], so it names what a plain build would have made.
  llvm::SmallString<128> name(options->output.empty() ? options->inputs.front() : options->output);
  if (options->output.empty())
    llvm::sys::path::replace_extension(name, "");
  Arguments words = {name.str().str()};
  llvm::append_range(words,
                     llvm::ArrayRef(separator, args.end()).drop_front(separator != args.end()));
  llvm::outs().flush();
  fexecve(*program, argvOf(words).data(), environ);
  return userError("cannot start the program: {0}; try -o, or set TMPDIR to another place",
                   std::strerror(errno));
}

} // namespace warpcc
