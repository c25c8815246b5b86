#include "driver/CompilerFlags.h"

#include "frontend/dialect/Warnings.h"
#include "support/Resources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>

using llvm::append_range;
using llvm::append_values;
using llvm::StringRef;

namespace warpcc {

/// For a later one, <omp.h> uses directives, which the device side does not read.
constexpr const char *gccOpenMpVersion = "-D_OPENMP=201511";

std::string moduleId(const Options &options, StringRef source) {
  constexpr StringRef prefix = "_warpcc_";
  if (options.seed.starts_with(prefix) &&
      llvm::all_of(StringRef(options.seed).drop_front(prefix.size()), llvm::isAlnum))
    return options.seed;
  // One source may be compiled twice for one program, with different macros.
  llvm::SmallString<128> absolute = source;
  std::ignore = llvm::sys::fs::make_absolute(absolute);
  std::string identity =
      options.seed.empty()
          ? (absolute + "\n" + options.output + "\n" + llvm::join(options.compileFlags, "\n")).str()
          : options.seed;
  return prefix.str() + llvm::utohexstr(llvm::xxh3_64bits(identity), /*LowerCase=*/true);
}

Arguments getSystemDirectories(const BuildContext &build) {
  Arguments directories = {build.toolkit.includeDirectory(), resourcePath(""), "/usr/include",
                           "/usr/lib"};
  if (const std::string &gcc = build.hostFlags.gccDirectory; !gcc.empty())
    append_values(directories, gcc, gcc + "/../../../../include/c++");
  for (std::string &directory : directories)
    directory = (std::filesystem::absolute(directory) / "").lexically_normal();
  return directories;
}

/// nvcc defines these for every source, and code tests them to find the CUDA version.
static void addNvccMacros(const BuildContext &build, Arguments &args) {
  auto define = [&](StringRef name, const auto &value) {
    args.push_back(llvm::formatv("-D{0}={1}", name, value));
  };
  Arguments numbers;
  for (const DeviceTarget &target : build.targets)
    numbers.push_back(std::to_string(target.architecture.number * 10));
  numbers.erase(llvm::unique(numbers), numbers.end());
  define("__NVCC__", 1);
  define("__WARPCC__", 1);
  args.push_back("-U__CUDA_ARCH_LIST__");
  define("__CUDA_ARCH_LIST__", llvm::join(numbers, ","));
  define("__CUDACC_VER_MAJOR__", build.toolkit.major);
  define("__CUDACC_VER_MINOR__", build.toolkit.minor);
  define("__CUDACC_VER_BUILD__", build.toolkit.build);
  define("__CUDA_API_VER_MAJOR__", build.toolkit.major);
  define("__CUDA_API_VER_MINOR__", build.toolkit.minor);
}

static void addHostCompilerIdentity(const HostFlags &host, Arguments &args) {
  if (!host.manglesConstraints)
    args.push_back("-fclang-abi-compat=17");
  if (host.gccVersion.empty())
    return;
  // runtime/include/warpcc/gcc_macros.h turns these into GCC's own macros.
  append_values(
      args, llvm::formatv("-D__WARPCC_GNUC__={0}", host.gccVersion.getMajor()),
      llvm::formatv("-D__WARPCC_GNUC_MINOR__={0}", host.gccVersion.getMinor().value_or(0)),
      llvm::formatv("-D__WARPCC_GNUC_PATCHLEVEL__={0}", host.gccVersion.getSubminor().value_or(0)),
      llvm::formatv("-D__WARPCC_GXX_ABI_VERSION__={0}", 1000 + host.gccAbiVersion));
}

/// The toolkit's directories come last, so that a user's own copy of Thrust or CUB wins.
static void addSearchPaths(const BuildContext &build, Arguments &args) {
  append_range(args, build.options.preprocessorFlags);
  std::string include = build.toolkit.includeDirectory();
  // Naming Debian's /usr/include would put it ahead of the C++ library's headers.
  if (include != "/usr/include")
    append_values(args, "-isystem", include);
  append_values(args, "-isystem", include + "/cccl");
}

static void addHostCodeFlags(const Options &options, Arguments &args) {
  if (!options.hostOptimization.empty())
    args.push_back("-O" + options.hostOptimization);
  if (options.hostDebug)
    args.push_back("-g");
  // Reports name the host's lines and calls, in a format that any libbacktrace reads.
  if (options.check)
    append_values(args, "-gdwarf-4", options.hostDebug ? "-g" : "-g1",
                  "-fno-optimize-sibling-calls");
  if (options.sharedLibrary)
    args.push_back("-fPIC");
}

/// The user's flags for both sides, and the source. A bundle holds its headers already.
static void addSource(const BuildContext &build, const Input &source, Arguments &args) {
  append_range(args, build.options.cudaFlags);
  append_range(args, build.hostFlags.bothSides);
  append_range(args, build.options.warningFlags);
  if (source.language == Language::CudaBundle) {
    llvm::copy_if(build.options.preprocessorFlags, std::back_inserter(args),
                  [](StringRef flag) { return flag.starts_with("-D") || flag.starts_with("-U"); });
    args.push_back("-Wno-gnu-line-marker");
  } else {
    append_values(args, "-include", resourcePath("include/warpcc/prelude.h"));
    append_range(args, build.hostFlags.includes);
    addSearchPaths(build, args);
    append_range(args, build.hostFlags.compilerIncludes);
  }
  append_values(args, "-x", "cuda", source.path);
}

static Arguments commonClangArguments(const BuildContext &build, Architecture architecture,
                                      const Input &source) {
  const Options &options = build.options;
  // Only LLVM knows the families. To Clang, their code is the first member's.
  if (architecture.suffix == "f")
    architecture.suffix = "";
  Arguments args = {"clang++",
                    "-resource-dir",
                    resourcePath("clang"),
                    "-nocudainc",
                    "-nocudalib",
                    "--no-offload-new-driver",
                    "--cuda-path=" + build.toolkit.root,
                    "--cuda-gpu-arch=" + architecture.sm(),
                    "-Qunused-arguments",
                    "-Wno-unknown-warning-option",
                    "-Wno-ignored-optimization-argument"};
  // Clang takes a version that it does not know for the oldest. Its code is the same from 10.1 on.
  append_values(args, "-Xclang", "-target-sdk-version=12.0");
  args.push_back("-std=" + (options.standard.empty() ? "gnu++17" : options.standard));
  append_range(args, dialect::defaultWarningFlags());
  addHostCompilerIdentity(build.hostFlags, args);
  // Working CUDA programs pass on values that were never set, and fall off the end of functions.
  append_values(args, "-Xclang", "-no-enable-noundef-analysis", "-fno-strict-return");
  addNvccMacros(build, args);
  args.push_back("-D__CUDACC__");
  // Libraries take these for Clang's own dialect, and would leave their nvcc code paths.
  append_values(args, "-U__CUDA__", "-U__NVPTX__", "-U__PTX__");
  if (options.deviceDebug)
    args.push_back("-D__CUDACC_DEBUG__");
  if (options.gpu.relocatable)
    append_values(args, "-fgpu-rdc", "-D__CUDACC_RDC__", "-cuid=" + moduleId(options, source.path));
  else
    args.push_back("-fuse-cuid=none");
  return args;
}

Arguments hostClangArguments(const BuildContext &build, const Input &source) {
  Arguments args = commonClangArguments(build, build.targets.back().architecture, source);
  // The fatbin is not ready yet: Clang embeds an empty one, which is replaced in the object.
  append_values(args, "--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                "/dev/null");
  // A remark that matches nothing makes Clang keep source lines in the IR, for refusals to name.
  if (build.options.processor != Processor::Gpu)
    args.push_back("-Rpass=^$");
  // Programs check their results with sums and products that overflow, which wrap under g++.
  args.push_back("-fwrapv");
  // LLVM 22.1's SLP vectoriser miscompiles lanes that alternate between adding and subtracting.
  args.push_back("-fno-slp-vectorize");
  addHostCodeFlags(build.options, args);
  append_range(args, build.hostFlags.hostOnly);
  if (build.hostFlags.openMp)
    append_values(args, "-fopenmp=libomp", "-U_OPENMP", gccOpenMpVersion);
  args.push_back("-c");
  addSource(build, source, args);
  return args;
}

Arguments deviceClangArguments(const BuildContext &build, const Architecture &architecture,
                               const Input &source) {
  const Options &options = build.options;
  Arguments args = commonClangArguments(build, architecture, source);
  append_values(args, "--cuda-device-only",
                "--cuda-feature=+ptx" +
                    std::to_string(std::min(build.toolkit.ptxVersion(), newestPtxOfLlvm)));
  if (options.deviceDebug)
    append_values(args, "-O0", "-g", "--cuda-noopt-device-debug");
  else if (options.processor != Processor::Gpu) // Refusals and faults name their source lines.
    append_values(args, "-O3", "-g0", "-Xclang", "-debug-info-kind=line-tables-only");
  else
    append_values(args, "-O3", options.lineInfo ? "-gline-directives-only" : "-g0");
  // As under nvcc, any pointer may alias any other type, and conversions to integers saturate.
  append_values(args, "-fno-strict-aliasing", "-fno-strict-float-cast-overflow",
                options.gpu.numeric.contract ? "-ffp-contract=fast" : "-ffp-contract=off");
  // The device's `new` returns null when the heap is exhausted.
  args.push_back("-fcheck-new");
  // This keeps `__builtin_sinf` and its kin as calls, which libdevice then defines.
  args.push_back("-fmath-errno");
  args.push_back("-DCUDA_DOUBLE_MATH_FUNCTIONS");
  if (!architecture.suffix.empty())
    args.push_back(llvm::formatv("-D__CUDA_ARCH_FAMILY_SPECIFIC__={0}0", architecture.number));
  if (architecture.suffix == "a")
    args.push_back(llvm::formatv("-D__CUDA_ARCH_SPECIFIC__={0}0", architecture.number));
  // The host side's OpenMP directives mean nothing here, but both must take the same branches.
  if (build.hostFlags.openMp)
    args.push_back(gccOpenMpVersion);
  args.push_back("-S");
  addSource(build, source, args);
  return args;
}

Arguments hostCompilerArguments(const BuildContext &build, const Input &source) {
  const Options &options = build.options;
  bool isC = source.language == Language::C;
  Arguments args = {options.hostCompiler};
  if (!isC && !options.standard.empty())
    args.push_back("-std=" + options.standard);
  if (options.emulateNvccIdentity)
    addNvccMacros(build, args);
  addHostCodeFlags(options, args);
  append_range(args, options.hostCompilerFlags);
  addSearchPaths(build, args);
  append_values(args, "-x", isC ? "c" : "c++", source.path);
  return args;
}

} // namespace warpcc
