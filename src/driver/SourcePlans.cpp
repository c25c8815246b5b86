#include "driver/SourcePlans.h"

#include "driver/CpuTarget.h"
#include "driver/DeviceLink.h"
#include "support/Error.h"
#include "support/Resources.h"

using llvm::append_range;
using llvm::append_values;

namespace warpcc {

GoalInfo goalInfo(FinalPhase finalPhase) {
  switch (finalPhase) {
  case FinalPhase::Link:
  case FinalPhase::Library:
  case FinalPhase::Object:
    return {"-c", ".o"};
  case FinalPhase::Preprocess:
    return {"-E", nullptr};
  case FinalPhase::Dependencies:
    return {"-M", nullptr};
  case FinalPhase::Bundle:
    return {"--bundle", ".ii"};
  case FinalPhase::DeviceIr:
    return {"-emit-llvm", ".ll"};
  case FinalPhase::Ptx:
    return {"-ptx", ".ptx"};
  case FinalPhase::Cubin:
    return {"-cubin", ".cubin"};
  case FinalPhase::Fatbin:
    return {"-fatbin", ".fatbin"};
  }
  llvm_unreachable("every goal has a flag");
}

/// Ends a command line with the goal and the files, in spellings that GCC and warpcc share.
static void addGoal(FinalPhase finalPhase, const SourceFiles &files, Arguments &args) {
  bool alone = finalPhase == FinalPhase::Dependencies;
  if (const std::optional<DependencyFile> &file = files.dependencies) {
    std::string flag = file->systemHeaders ? "-M" : "-MM";
    append_values(args, alone ? flag : flag + "D", "-MF", file->path);
    for (const std::string &target : file->targets)
      append_values(args, "-MT", target);
    if (file->phonyTargets)
      args.push_back("-MP");
  }
  // sccache and distcc look for -c, which gives way to any other goal.
  if (finalPhase >= FinalPhase::DeviceIr)
    args.push_back("-c");
  if (!alone)
    append_values(args, goalInfo(finalPhase).flag, "-o", files.output);
}

Command planHostCompile(const BuildContext &build, const SourceFiles &files) {
  Command command = {{}, files.output};
  if (build.sourceGoal() == FinalPhase::Object)
    command.argv = build.options.launcher;
  append_range(command.argv, hostCompilerArguments(build, files.source));
  addGoal(build.sourceGoal(), files, command.argv);
  return command;
}

/// Adds the options for compiling one source alone.
static void addCompileFlags(const BuildContext &build, const SourceFiles &files, Arguments &args) {
  const Options &options = build.options;
  append_range(args, options.compileFlags);
  append_range(args, llvm::map_range(build.targets, generateCodeOption));
  if (options.gpu.relocatable)
    append_values(args, "--relocatable-device-code=true",
                  "--frandom-seed=" + moduleId(options, files.source.path));
}

static Command equivalentCommand(const BuildContext &build, const SourceFiles &files,
                                 FinalPhase finalPhase) {
  Arguments args = {resourcePath(stepExecutable), "-D__NVCC__=1"};
  addCompileFlags(build, files, args);
  addGoal(finalPhase, files, args);
  append_values(args, "-x", "cu", files.source.path);
  return {args};
}

Command planBundleCompile(const BuildContext &build, const SourceFiles &files,
                          const std::string &bundle) {
  Arguments args = {"warpcc"};
  addCompileFlags(build, files, args);
  addGoal(build.sourceGoal(), {.output = files.output}, args);
  args.push_back(bundle);
  return {args, files.output};
}

/// Whether the device code may hold kernels that the source does not name.
static bool allowsKernelCopies(const Options &options) {
  bool selectsEntries = llvm::any_of(options.ptxasFlags, [](llvm::StringRef flag) {
    return llvm::is_contained({"-e", "--entry"}, flag.split('=').first);
  });
  return options.gpu.variants && options.gpu.optimize && !selectsEntries;
}

/// Plans one architecture, and adds what the fatbin takes from it to `images`.
static DeviceJob planDevice(const BuildContext &build, const DeviceTarget &target,
                            const SourceFiles &files, FatbinImages &images) {
  FinalPhase finalPhase = build.sourceGoal();
  DeviceJob job = {deviceClangArguments(build, target.architecture, files.source),
                   build.options.gpu};
  job.systemDirectories = getSystemDirectories(build);
  job.gpu.architecture = target.architecture;
  job.gpu.ptxVersion = build.toolkit.ptxVersion();
  job.gpu.libdevicePath = build.toolkit.libdevice();
  // Only an object has a guard to choose among variants. A device link could pair one object's
  // guard with another's variants of the same template.
  job.gpu.variants &=
      finalPhase == FinalPhase::Object && allowsKernelCopies(build.options) && !job.gpu.relocatable;

  std::string scratch = files.scratch;
  if (build.targets.size() > 1)
    scratch += "." + target.architecture.compute();
  if (finalPhase == FinalPhase::DeviceIr || build.options.keep)
    job.irPath = finalPhase == FinalPhase::DeviceIr ? files.output : scratch + ".ll";
  if (buildsForCpu(build.options))
    job.cpu = cpuOptions(build, target.architecture);
  job.gpu.variants &= !job.cpu || job.cpu->emulate;
  job.gpu.checkAccessRanges = job.cpu.has_value();
  if (finalPhase == FinalPhase::DeviceIr || job.cpu)
    return job;
  job.embedsPtx = target.embedPtx;
  job.ptxPath = finalPhase == FinalPhase::Ptx ? files.output : scratch + ".ptx";
  if (finalPhase != FinalPhase::Ptx)
    job.assemble = planAssembly(build, target, job.ptxPath, scratch, files.output, images);
  // Options of the user's may set the threads, or ask for messages that threads would shuffle.
  job.maySplitAssembly =
      build.toolkit.major >= 13 && build.options.ptxasFlags.empty() && !build.options.deviceDebug;
  return job;
}

static HostLinkage planHostLinkage(const BuildContext &build, const std::string &source) {
  const Options &options = build.options;
  bool fromCuda13 = build.toolkit.major >= 13;
  return {options.gpu.relocatable ? moduleId(options, source) : "",
          /*awaitsDeviceLink=*/!buildsForCpu(options),
          options.privateTemplateKernels.value_or(fromCuda13),
          options.localDeviceSymbols.value_or(fromCuda13)};
}

CudaJob planCuda(const BuildContext &build, const SourceFiles &files) {
  FinalPhase finalPhase = build.sourceGoal();
  CudaJob job = {files.source.path, finalPhase, files.output};
  job.dependencies = files.dependencies;
  job.hostClangArguments = hostClangArguments(build, files.source);
  if (finalPhase == FinalPhase::Object)
    job.hostLinkage = planHostLinkage(build, job.source);
  FatbinImages images;
  for (const DeviceTarget &target : build.targets)
    job.devices.push_back(planDevice(build, target, files, images));
  job.hasGuard = job.devices.front().gpu.variants ||
                 (finalPhase == FinalPhase::Object && !buildsForCpu(build.options) &&
                  allowsKernelCopies(build.options));
  if (build.options.gpu.relocatable)
    images.arguments.push_back("--device-c");
  if (finalPhase == FinalPhase::Object && buildsForCpu(build.options))
    planCpuJoin(job, build.toolkit, files.scratch);
  else if (finalPhase == FinalPhase::Object || finalPhase == FinalPhase::Fatbin)
    job.fatbinary =
        planFatbinary(build, images, FatbinForm::Binary,
                      finalPhase == FinalPhase::Fatbin ? files.output : files.scratch + ".fatbin");
  job.equivalent = equivalentCommand(build, files, finalPhase);
  return job;
}

/// Holds while the device side for `architecture` is read, and for no other side.
static std::string sideCondition(const Architecture &architecture) {
  return llvm::formatv("__CUDA_ARCH__ == {0}0 && {1}defined(__CUDA_ARCH_FAMILY_SPECIFIC__) && "
                       "{2}defined(__CUDA_ARCH_SPECIFIC__)",
                       architecture.number, architecture.suffix.empty() ? "!" : "",
                       architecture.suffix == "a" ? "" : "!");
}

PreprocessJob planPreprocess(const BuildContext &build, const SourceFiles &files,
                             FinalPhase finalPhase) {
  PreprocessJob job = {files.source.path, finalPhase, files.output};
  job.dependencies = files.dependencies;
  job.sides.push_back({hostClangArguments(build, files.source), "!defined(__CUDA_ARCH__)"});
  for (const DeviceTarget &target : build.targets)
    job.sides.push_back({deviceClangArguments(build, target.architecture, files.source),
                         "defined(__CUDA_ARCH__) && " + sideCondition(target.architecture)});
  for (PreprocessJob::Side &side : job.sides) {
    side.clangArguments.push_back("-E");
    if (finalPhase == FinalPhase::Bundle)
      side.clangArguments.push_back("-frewrite-includes");
  }
  job.equivalent = equivalentCommand(build, files, finalPhase);
  return job;
}

llvm::Expected<std::vector<Command>> planDeviceInput(const BuildContext &build,
                                                     const SourceFiles &files) {
  const std::string &path = files.source.path;
  FinalPhase finalPhase = build.sourceGoal();
  std::vector<Command> commands;
  FatbinImages images;
  if (files.source.language == Language::Ptx) {
    for (const DeviceTarget &target : build.targets)
      append_range(commands, planAssembly(build, target, path,
                                          files.scratch + "." + target.architecture.compute(),
                                          files.output, images));
  } else {
    if (build.targets.size() != 1 || build.targets[0].cubins.size() != 1)
      return userError("'{0}' is for one GPU; name it, as in -arch=sm_90", path);
    images.addCubin(*build.targets[0].cubins.begin(), path);
  }
  if (finalPhase == FinalPhase::Fatbin)
    commands.push_back(planFatbinary(build, images, FatbinForm::Binary, files.output));
  else if (finalPhase == FinalPhase::Object)
    append_range(commands, planRelocatableObject(build, images, files.scratch, files.output));
  return commands;
}

} // namespace warpcc
