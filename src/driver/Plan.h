// A build as data: every step and every file, decided before anything runs.
#pragma once

#include "cpu/CpuOptions.h"
#include "driver/Options.h"
#include "gpu/Registration.h"
#include "support/Command.h"

#include <variant>

namespace warpcc {

/// The device side of one CUDA source, for one architecture. Each path may be empty, and the work
/// stops after the last file that is named.
struct DeviceJob {
  Arguments clangArguments;
  GpuOptions gpu;
  Arguments systemDirectories;
  std::string irPath;
  std::string ptxPath;
  /// One run of ptxas for each cubin.
  std::vector<Command> assemble;
  /// Whether ptxas may be given threads, should the PTX turn out to be large.
  bool maySplitAssembly = false;
  /// The fatbin holds the PTX, which the driver may assemble for a GPU that has no cubin.
  bool embedsPtx = false;
  /// With these, the code becomes an object for the host instead of PTX.
  std::optional<CpuOptions> cpu;
  std::string objectPath;
};

struct DependencyFile {
  std::string path;
  /// As make reads them, already escaped.
  Arguments targets;
  bool systemHeaders = true;
  bool phonyTargets = false;
};

/// One CUDA source. Clang and LLVM run inside this process, on a thread for each side.
struct CudaJob {
  std::string source;
  FinalPhase finalPhase = FinalPhase::Object;
  std::string output;
  /// The host side is compiled only for an object, but always supplies the predefined macros.
  Arguments hostClangArguments;
  /// Launches go through the guard, which selects variants and fallbacks.
  bool hasGuard = false;
  HostLinkage hostLinkage;
  std::vector<DeviceJob> devices;
  std::optional<Command> fatbinary;
  /// For the CPU there is no fatbin. The host side has an object of its own, and `join` follows.
  std::string hostObjectPath;
  std::vector<Command> join;
  std::optional<DependencyFile> dependencies;
  /// The command that does this job alone.
  Command equivalent;
};

/// One CUDA source that is only preprocessed.
struct PreprocessJob {
  struct Side {
    Arguments clangArguments;
    /// For `#if`: true on this side alone.
    std::string condition;
  };
  std::string source;
  FinalPhase finalPhase = FinalPhase::Preprocess;
  std::string output;
  /// The host, then each device.
  std::vector<Side> sides;
  std::optional<DependencyFile> dependencies;
  /// Under `--launcher`, this follows.
  std::optional<Command> compileBundle;
  Command equivalent;
};

struct Plan {
  /// These are independent of each other.
  std::vector<std::variant<CudaJob, PreprocessJob, Command>> compiles;
  /// These run afterwards, in order.
  std::vector<Command> links;
  /// The files that the user asked for.
  Arguments outputs;
};

/// warpcc under another name, for the commands that do one job alone. sccache runs those that
/// `--dryrun` prints, and caches one if it defines __NVCC__ and its program passes for GCC.
constexpr const char *stepExecutable = "bin/warpcc-step";

/// The text of `--dryrun` and `-v`. A line that starts with `#$` is a command that can be run; the
/// lines under it, starting with `#`, are the steps inside.
std::string describe(const CudaJob &job);
std::string describe(const PreprocessJob &job);
std::string describe(const Command &command);

} // namespace warpcc
