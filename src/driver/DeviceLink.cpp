#include "driver/DeviceLink.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

using llvm::append_range;
using llvm::append_values;
using llvm::StringRef;

namespace warpcc {

/// The values of the `-l` or the `-L` options.
static Arguments libraryOptions(const Options &options, StringRef prefix) {
  Arguments values;
  StringRef previous;
  for (StringRef flag : options.linkerFlags)
    if (std::exchange(previous, flag) != "-Xlinker" && flag.consume_front(prefix))
      values.push_back(flag.str());
  return values;
}

static bool registersLinkedCode(const llvm::Twine &path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return file && (*file)->getBuffer().contains("__cudaRegisterLinkedBinary");
}

static bool isSharedLibrary(StringRef path) {
  return path.ends_with(".so") || llvm::sys::path::filename(path).contains(".so.");
}

bool hasRelocatableCode(const BuildContext &build, const Arguments &inputs) {
  if (llvm::any_of(inputs, [](StringRef path) {
        return !isSharedLibrary(path) && registersLinkedCode(path);
      }))
    return true;
  Arguments directories = libraryOptions(build.options, "-L");
  directories.push_back(build.toolkit.libraryDirectory());
  for (StringRef name : libraryOptions(build.options, "-l"))
    for (StringRef directory : directories)
      if (name != "cudadevrt" &&
          registersLinkedCode(name.starts_with(":") ? (directory + "/" + name.drop_front()).str()
                                                    : (directory + "/lib" + name + ".a").str()))
        return true;
  return false;
}

static Command planNvlink(const BuildContext &build, const Arguments &inputs, StringRef arch) {
  const Options &options = build.options;
  Arguments args = {build.toolkit.tool("nvlink"), "-m64", "-cpu-arch=X86_64",
                    ("--arch=" + arch).str()};
  if (options.partialLink)
    args.push_back("-r");
  if (options.deviceDebug)
    args.push_back("-g");
  // Only nvcc's objects have anything to optimise here. For that, nvlink loads a library that some
  // toolkits come without.
  if (std::string nvvm = build.toolkit.root + "/nvvm";
      options.linkTimeOptimization && llvm::sys::fs::exists(nvvm + "/lib64"))
    append_values(args, "-dlto", "-nvvmpath=" + nvvm);
  append_range(args, options.nvlinkFlags);
  for (const char *prefix : {"-L", "-l"})
    for (const std::string &value : libraryOptions(options, prefix))
      args.push_back(prefix + value);
  args.push_back("-L" + build.toolkit.libraryDirectory());
  llvm::copy_if(inputs, std::back_inserter(args), std::not_fn(isSharedLibrary));
  if (options.deviceRuntime)
    args.push_back("-lcudadevrt");
  return {args};
}

static std::string defineAsFileName(StringRef macro, StringRef path) {
  return ("-D" + macro + "=\"" + llvm::sys::path::filename(path) + "\"").str();
}

/// Compiles one of the toolkit's stubs, which finds the files to include through macros.
static Command planStub(const BuildContext &build, StringRef stub, const std::string &fatbinSource,
                        const std::string &macro, const std::string &output) {
  const Options &options = build.options;
  StringRef directory = llvm::sys::path::parent_path(fatbinSource);
  Arguments args = {options.hostCompiler, "-c", "-fPIC"};
  append_range(args, options.hostCompilerFlags);
  append_values(args, "-w", "-iquote", directory.empty() ? "." : directory.str(),
                "-I" + build.toolkit.includeDirectory(),
                "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__", "-D__NV_EXTRA_INITIALIZATION=",
                "-D__NV_EXTRA_FINALIZATION=", defineAsFileName("FATBINFILE", fatbinSource), macro,
                "-x", "c++", build.toolkit.stub(stub), "-o", output);
  return {args, output};
}

std::vector<Command> planRelocatableObject(const BuildContext &build, FatbinImages images,
                                           const std::string &scratch, const std::string &output) {
  std::string source = scratch + ".fatbin.c";
  images.arguments.push_back("--device-c");
  return {planFatbinary(build, images, FatbinForm::Source, source),
          planStub(build, "prelink.stub", source,
                   "-D__NV_MODULE_ID=" + moduleId(build.options, output), output)};
}

std::vector<Command> planDeviceLink(const BuildContext &build, const Arguments &inputs,
                                    const std::string &scratch, const std::string &output) {
  const Options &options = build.options;
  std::set<Architecture> reals;
  for (const DeviceTarget &target : build.targets)
    reals.insert(target.cubins.begin(), target.cubins.end());

  std::vector<Command> commands;
  FatbinImages images;
  for (const Architecture &real : reals) {
    Command &nvlink = commands.emplace_back(planNvlink(build, inputs, real.sm()));
    nvlink.output =
        options.finalPhase == FinalPhase::Cubin ? output : scratch + "." + real.sm() + ".cubin";
    append_values(nvlink.argv, "-o", nvlink.output);
    images.addCubin(real, nvlink.output);
  }
  if (options.finalPhase == FinalPhase::Cubin)
    return commands;
  if (options.partialLink) {
    append_range(commands, planRelocatableObject(build, images, scratch, output));
    return commands;
  }

  // With PTX alone the driver links when the program starts, and nvlink only lists the objects.
  if (commands.empty())
    commands.push_back(planNvlink(build, inputs, build.targets.back().architecture.compute()));
  images.arguments.push_back("-link");
  if (options.keepRelocatablePtx)
    for (const std::string &input : inputs)
      if (StringRef(input).ends_with(".o"))
        images.arguments.push_back("--image2=kind=reloc,file=" + input);
  if (options.finalPhase == FinalPhase::Fatbin) {
    commands.push_back(planFatbinary(build, images, FatbinForm::Binary, output));
    return commands;
  }
  std::string objectList = scratch + ".reg.c", source = scratch + ".fatbin.c";
  commands.front().argv.push_back("--register-link-binaries=" + objectList);
  append_values(commands, planFatbinary(build, images, FatbinForm::Source, source),
                planStub(build, "link.stub", source,
                         defineAsFileName("REGISTERLINKBINARYFILE", objectList), output));
  return commands;
}

} // namespace warpcc
