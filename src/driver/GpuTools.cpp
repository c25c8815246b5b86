#include "driver/GpuTools.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

using llvm::append_range;
using llvm::append_values;
using llvm::StringRef;

namespace warpcc {

static std::string imageArgument(StringRef kind, const Architecture &architecture, StringRef file) {
  return llvm::formatv("--image3=kind={0},sm={1},file={2}{3}{2}", kind, architecture.str(),
                       file.contains(',') ? "\"" : "", file);
}

void FatbinImages::addCubin(const Architecture &architecture, StringRef file) {
  arguments.push_back(imageArgument("elf", architecture, file));
}

void FatbinImages::addPtx(const Architecture &architecture, StringRef file) {
  arguments.push_back(imageArgument("ptx", architecture, file));
}

/// The fatbin records these too, for the driver to assemble its PTX in the same way.
static Arguments assemblyFlags(const Options &options) {
  Arguments flags;
  if (options.gpu.relocatable)
    flags.push_back("--compile-only");
  if (options.deviceDebug)
    append_values(flags, "-g", "--dont-merge-basicblocks", "--return-at-end");
  else if (options.lineInfo)
    flags.push_back("--generate-line-info");
  if (!options.gpu.numeric.contract)
    flags.push_back("--fmad=false");
  append_range(flags, options.ptxasFlags);
  return flags;
}

std::vector<Command> planAssembly(const BuildContext &build, const DeviceTarget &target,
                                  const std::string &ptx, const std::string &scratch,
                                  const std::string &output, FatbinImages &images) {
  std::vector<Command> commands;
  for (const Architecture &real : target.cubins) {
    std::string cubin =
        build.sourceGoal() == FinalPhase::Cubin ? output : scratch + "." + real.sm() + ".cubin";
    Arguments args = {build.toolkit.tool("ptxas"), "-arch=" + real.sm(), "-m64"};
    append_range(args, assemblyFlags(build.options));
    append_values(args, ptx, "-o", cubin);
    commands.push_back({args, cubin});
    images.addCubin(real, cubin);
  }
  if (target.embedPtx)
    images.addPtx(target.architecture, ptx);
  return commands;
}

Command planFatbinary(const BuildContext &build, const FatbinImages &images, FatbinForm form,
                      const std::string &output) {
  const Options &options = build.options;
  Arguments args = {build.toolkit.tool("fatbinary"), "-64",
                    (form == FatbinForm::Binary ? "--create=" : "--embedded-fatbin=") + output};
  if (Arguments flags = assemblyFlags(options); !flags.empty())
    args.push_back("--cmdline=" + Command{flags}.str());
  if (options.deviceDebug)
    args.push_back("-g");
  append_range(args, options.fatbinaryFlags);
  append_range(args, images.arguments);
  return {args, output};
}

} // namespace warpcc
