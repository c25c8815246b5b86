#include "driver/Planner.h"

#include "driver/CpuTarget.h"
#include "driver/Inputs.h"
#include "driver/Link.h"
#include "driver/SourcePlans.h"
#include "support/Error.h"

#include <clang/Basic/MakeSupport.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

using llvm::append_range;
using llvm::Error;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace warpcc {
namespace {

std::optional<DependencyFile> planDependencies(const Options &options, const SourceFiles &files) {
  const DependencyOptions &wanted = options.dependencies;
  bool alone = options.finalPhase == FinalPhase::Dependencies;
  if (!alone && !wanted.whileCompiling)
    return std::nullopt;
  std::string object = (path::stem(files.source.path) + ".o").str();
  std::string target = alone ? inOutputDirectory(options, object) : outputPath(options, object);

  DependencyFile file = {wanted.file, wanted.targets, wanted.systemHeaders, wanted.phonyTargets};
  if (file.path.empty()) {
    llvm::SmallString<128> besideTarget(target);
    path::replace_extension(besideTarget, "d");
    file.path = alone ? files.output : std::string(besideTarget);
  }
  if (file.targets.empty()) {
    llvm::SmallString<128> escaped;
    clang::quoteMakeTarget(target, escaped);
    file.targets.emplace_back(escaped);
  }
  return file;
}

Error checkTargetCount(const BuildContext &build) {
  FinalPhase finalPhase = build.options.finalPhase;
  if (finalPhase != FinalPhase::DeviceIr && finalPhase != FinalPhase::Ptx &&
      finalPhase != FinalPhase::Cubin)
    return Error::success();
  const char *flag = goalInfo(finalPhase).flag;
  if (build.targets.size() > 1 ||
      (finalPhase == FinalPhase::Cubin && build.targets[0].cubins.size() > 1))
    return userError("{0} writes code for one architecture; name one, or use -fatbin", flag);
  if (finalPhase == FinalPhase::Cubin && build.targets[0].cubins.empty())
    return userError("-cubin needs a real architecture, such as -arch={0}",
                     build.targets[0].architecture.sm());
  return Error::success();
}

/// Gives each source its own prefix for intermediate files, however the sources are named.
class ScratchNames {
public:
  explicit ScratchNames(StringRef directory) : directory(directory) {}

  std::string next(StringRef source, StringRef suffix = "") {
    std::string stem = (path::stem(source) + suffix).str();
    // NVIDIA's tools split their arguments at commas and drop quotes.
    llvm::replace_copy_if(
        stem, stem.begin(), [](char c) { return StringRef(",\"\\=").contains(c); }, '_');
    if (unsigned earlier = uses[stem]++)
      stem += "-" + std::to_string(earlier + 1);
    llvm::SmallString<128> prefix(directory);
    path::append(prefix, stem);
    return std::string(prefix);
  }

private:
  StringRef directory;
  llvm::StringMap<unsigned> uses;
};

/// Checks the command line against the machine, and fills in `build`.
llvm::Expected<std::vector<Input>> prepare(BuildContext &build, Workspace &workspace) {
  std::vector<Input> inputs;
  if (Error error = classifyInputs(build.options).moveInto(inputs))
    return error;
  if (Error error = resolveTargets(build.options, build.toolkit).moveInto(build.targets))
    return error;
  if (buildsForCpu(build.options) && !build.toolkit.suitsOurRuntimes())
    return userError(
        "running on the CPU needs CUDA 12 or 13, and '{0}' is CUDA {1}.{2}; name another "
        "toolkit with --cuda-path. NVIDIA's wheels serve, and need no driver",
        build.toolkit.root, build.toolkit.major, build.toolkit.minor);
  if (buildsForCpu(build.options))
    build.targets = {chooseCpuTarget(build.targets)};
  if (Error error = checkTargetCount(build))
    return error;
  if (llvm::any_of(inputs, [](const Input &input) { return isCuda(input.language); }))
    if (Error error = translateHostFlags(build.options, workspace).moveInto(build.hostFlags))
      return error;
  return inputs;
}

/// The source is bundled here, and the launcher has the bundle compiled wherever it likes.
PreprocessJob planLaunchedCuda(const BuildContext &build, const SourceFiles &files) {
  SourceFiles bundle = files;
  bundle.output = files.scratch + ".ii";
  PreprocessJob job = planPreprocess(build, bundle, FinalPhase::Bundle);
  Command &compile = job.compileBundle.emplace(planBundleCompile(build, files, bundle.output));
  compile.argv.insert(compile.argv.begin(), build.options.launcher.begin(),
                      build.options.launcher.end());
  return job;
}

Error planSource(const BuildContext &build, const SourceFiles &files, Plan &plan) {
  FinalPhase finalPhase = build.sourceGoal();
  Language language = files.source.language;
  if (language == Language::C || language == Language::Cxx) {
    plan.compiles.emplace_back(planHostCompile(build, files));
  } else if (!isCuda(language)) {
    llvm::Expected<std::vector<Command>> commands = planDeviceInput(build, files);
    if (!commands)
      return commands.takeError();
    append_range(plan.links, *commands);
  } else if (finalPhase == FinalPhase::Preprocess || finalPhase == FinalPhase::Dependencies ||
             finalPhase == FinalPhase::Bundle) {
    plan.compiles.emplace_back(planPreprocess(build, files, finalPhase));
  } else if (finalPhase == FinalPhase::Object && language == Language::Cuda &&
             !build.options.launcher.empty()) {
    plan.compiles.emplace_back(planLaunchedCuda(build, files));
  } else {
    plan.compiles.emplace_back(planCuda(build, files));
  }
  return Error::success();
}

} // namespace

llvm::Expected<Plan> planBuild(const Options &options, const Toolkit &toolkit,
                               Workspace &workspace) {
  BuildContext build = {options, toolkit};
  llvm::Expected<std::vector<Input>> inputs = prepare(build, workspace);
  if (!inputs)
    return inputs.takeError();

  Plan plan;
  ScratchNames scratchNames(options.keep ? StringRef(options.keepDirectory)
                                         : workspace.directory());
  Arguments linkerInputs, scratchFiles;
  for (const Input &input : *inputs) {
    bool isAssembled = input.language == Language::Cubin || input.language == Language::Fatbin;
    if (input.language == Language::LinkerInput || (isAssembled && options.deviceLinkOnly)) {
      linkerInputs.push_back(input.path);
      continue;
    }
    SourceFiles files = {input, scratchNames.next(input.path)};
    const char *extension = goalInfo(build.sourceGoal()).extension;
    if (links(options))
      files.output = linkerInputs.emplace_back(files.scratch + extension);
    else if (extension)
      files.output = outputPath(options, (path::stem(input.path) + extension).str());
    else
      files.output = options.output.empty() ? "-" : options.output;
    (links(options) ? scratchFiles : plan.outputs).push_back(files.output);
    files.dependencies = planDependencies(options, files);
    if (files.dependencies)
      plan.outputs.push_back(files.dependencies->path);
    if (Error error = planSource(build, files, plan))
      return error;
  }
  if (links(options)) {
    std::string output = plan.outputs.emplace_back(linkOutput(options));
    append_range(plan.links, planLinks(build, linkerInputs, scratchNames.next(output, "_link")));
  }

  if (options.keep && !options.keepDirectory.empty())
    scratchFiles.push_back(scratchNames.next("kept", ".ptx"));
  for (const std::string &output : llvm::concat<std::string>(plan.outputs, scratchFiles))
    if (Error error = checkOutput(output, *inputs))
      return error;
  return plan;
}

llvm::Expected<std::vector<PreprocessJob>> planReproducers(const Options &options,
                                                           const Toolkit &toolkit,
                                                           Workspace &workspace,
                                                           StringRef directory) {
  BuildContext build = {options, toolkit};
  llvm::Expected<std::vector<Input>> inputs = prepare(build, workspace);
  if (!inputs)
    return inputs.takeError();
  ScratchNames names(directory);
  std::vector<PreprocessJob> jobs;
  for (const Input &input : *inputs) {
    if (input.language != Language::Cuda)
      continue;
    std::string bundle = names.next(input.path) + ".ii";
    PreprocessJob &job =
        jobs.emplace_back(planPreprocess(build, {input, "", bundle}, FinalPhase::Bundle));
    job.equivalent = planBundleCompile(build, {input, "", "/dev/null"}, bundle);
  }
  return jobs;
}

} // namespace warpcc
