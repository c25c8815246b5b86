#include "driver/Link.h"

#include "driver/CpuTarget.h"
#include "driver/DeviceLink.h"
#include "driver/Inputs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

using llvm::append_range;
using llvm::append_values;
using llvm::StringRef;

namespace warpcc {

std::string linkOutput(const Options &options) {
  if (options.finalPhase == FinalPhase::Library)
    return outputPath(options, "a.a");
  if (!options.deviceLinkOnly)
    return outputPath(options, "a.out");
  return outputPath(options, options.finalPhase == FinalPhase::Cubin    ? "a_dlink.cubin"
                             : options.finalPhase == FinalPhase::Fatbin ? "a_dlink.fatbin"
                                                                        : "a_dlink.o");
}

Arguments toolkitLibraryFlags(const Toolkit &toolkit) {
  return {"-L" + toolkit.libraryDirectory() + "/stubs", "-L" + toolkit.libraryDirectory()};
}

/// NVIDIA's wheels have libcublas.so.13 but no libcublas.so, in a directory that the loader does not
/// search.
static void addLibrary(const Toolkit &toolkit, StringRef name, Arguments &args) {
  std::string directory = toolkit.libraryDirectory(), file = ("lib" + name + ".so").str();
  Arguments versions = newestFirst(directory, file + ".");
  if (versions.empty() || llvm::sys::fs::exists(directory + "/" + file))
    args.push_back(("-l" + name).str());
  else
    append_values(args, versions.front(), "-Xlinker", "-rpath", "-Xlinker", directory);
}

static void addRuntime(const BuildContext &build, bool deviceLinked, Arguments &args) {
  const Options &options = build.options;
  if (buildsForCpu(options)) {
    llvm::erase(args, "-lcudart");
    args.push_back(cpuRuntimePath(build.toolkit));
    return;
  }
  // Under -nodlink, an object from an earlier device link may need the device runtime's host side.
  if (options.deviceRuntime && (deviceLinked || options.noDeviceLink))
    args.push_back("-lcudadevrt");
  if (options.cudart != CudartLinkage::None)
    addLibrary(build.toolkit, options.cudart == CudartLinkage::Static ? "cudart_static" : "cudart",
               args);
}

static Command planHostLink(const BuildContext &build, const Arguments &inputs, bool deviceLinked) {
  const Options &options = build.options;
  Arguments args = {options.hostCompiler};
  append_range(args, options.hostCompilerFlags);
  if (options.sharedLibrary)
    args.push_back("-shared");
  if (options.partialLink)
    append_values(args, "-r", "-nostdlib");
  // As under nvcc, the order of objects and libraries does not matter.
  args.push_back("-Wl,--start-group");
  append_range(args, inputs);
  for (StringRef flag : options.linkerFlags)
    if (args.back() != "-Xlinker" && flag.consume_front("-l"))
      addLibrary(build.toolkit, flag, args);
    else
      args.push_back(flag.str());
  append_range(args, toolkitLibraryFlags(build.toolkit));
  if (!options.partialLink) {
    addRuntime(build, deviceLinked, args);
    append_values(args, "-lrt", "-lpthread", "-ldl", "-lstdc++", "-lm");
  }
  append_values(args, "-Wl,--end-group", "-o", linkOutput(options));
  return {args, linkOutput(options)};
}

static Command planArchive(const Options &options, const Arguments &inputs) {
  Arguments args = {options.archiver, "cr"};
  append_range(args, options.archiverFlags);
  args.push_back(linkOutput(options));
  append_range(args, inputs);
  return {args, linkOutput(options)};
}

std::vector<Command> planLinks(const BuildContext &build, Arguments inputs,
                               const std::string &scratch) {
  const Options &options = build.options;
  // On the CPU, the host's linker joins the device code too, and -dlink has only to leave an object.
  if (buildsForCpu(options) && options.finalPhase != FinalPhase::Library) {
    std::string output = linkOutput(options);
    return {options.deviceLinkOnly
                ? Command{{"ld", "-r", cpuRuntimePath(build.toolkit), "-o", output}, output}
                : planHostLink(build, inputs, /*deviceLinked=*/false)};
  }
  if (options.finalPhase == FinalPhase::Library &&
      (!options.deviceLinkOnly || buildsForCpu(options)))
    return {planArchive(options, inputs)};
  if (options.deviceLinkOnly && options.finalPhase != FinalPhase::Library)
    return planDeviceLink(build, inputs, scratch, linkOutput(options));

  // nvcc runs nvlink in every link. Most programs have nothing for it to do.
  bool deviceLink =
      options.deviceLinkOnly ||
      (!options.noDeviceLink && (options.gpu.relocatable || hasRelocatableCode(build, inputs)));
  std::vector<Command> commands;
  if (deviceLink) {
    commands = planDeviceLink(build, inputs, scratch, scratch + ".o");
    inputs.insert(inputs.begin(), scratch + ".o");
  }
  commands.push_back(options.finalPhase == FinalPhase::Library
                         ? planArchive(options, inputs)
                         : planHostLink(build, inputs, deviceLink));
  return commands;
}

} // namespace warpcc
