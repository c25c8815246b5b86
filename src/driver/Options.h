#pragma once

#include "gpu/GpuOptions.h"

#include <optional>
#include <string>
#include <vector>

namespace warpcc {

using Arguments = std::vector<std::string>;

/// Where the build stops.
enum class FinalPhase {
  Link,
  Library,
  Object,
  Preprocess,
  Dependencies,
  Bundle,
  DeviceIr,
  Ptx,
  Cubin,
  Fatbin,
};

/// What runs the device code.
enum class Processor { Gpu, Cpu, EmulatedGpu };

enum class Language { Cuda, CudaBundle, Cxx, C, Ptx, Cubin, Fatbin, LinkerInput };

struct Input {
  std::string path;
  Language language;
};

/// One `-gencode`, or `-arch` with `-code`, still as the user wrote it.
struct TargetRequest {
  std::string arch;
  Arguments codes;
};

struct DependencyOptions {
  /// Write a dependency file as a side effect of compiling.
  bool whileCompiling = false;
  bool systemHeaders = true;
  bool phonyTargets = false;
  std::string file;
  Arguments targets;
};

enum class CudartLinkage { Static, Shared, None };

/// What becomes of an option that is not in the table.
struct Forwarding {
  bool toCompiler = false, toLinker = false;
};

enum class HelpFormat { Text, Markdown, Man, Bash, Zsh };

/// A command line, parsed and not yet checked against the machine.
struct Options {
  FinalPhase finalPhase = FinalPhase::Link;
  Arguments inputs;
  /// `-x`, which as in nvcc holds for every source file wherever it stands.
  std::optional<Language> language;
  std::string output;
  std::string outputDirectory;

  Processor processor = Processor::Gpu;
  bool check = false;
  TargetRequest target;
  std::vector<TargetRequest> moreTargets;
  /// The architecture, the PTX version and libdevice are filled in for each device compile.
  GpuOptions gpu;
  /// The settings that have an option of their own, which `--use_fast_math` does not override.
  std::vector<bool NumericMode::*> explicitNumericFields;
  bool deviceDebug = false;
  bool lineInfo = false;
  /// `-dopt=on`, which leaves only line numbers of `-G`.
  bool optimizeUnderDebug = false;
  Arguments ptxasFlags;
  Arguments fatbinaryFlags;
  /// What tells this compile's relocatable code from any other's, if the user chose it.
  std::string seed;
  /// How the host's symbols for kernels and variables bind. CUDA 13 changed the default of each.
  std::optional<bool> privateTemplateKernels, localDeviceSymbols;

  std::string standard;
  std::string hostOptimization;
  bool hostDebug = false;
  /// `-I`, `-D` and the like, in their order.
  Arguments preprocessorFlags;
  /// Flags for Clang, on both sides of a CUDA source.
  Arguments cudaFlags;
  /// The same, for `--diag-suppress` and its kin, which overrule the host compiler's flags.
  Arguments warningFlags;
  /// What the last flag behind `-Xcudafe` does to the warnings that follow it.
  llvm::StringRef frontEndWarningPrefix;
  Arguments hostCompilerFlags;
  std::string hostCompiler = "g++";
  DependencyOptions dependencies;

  /// `-dlink`: link the device code alone.
  bool deviceLinkOnly = false;
  bool noDeviceLink = false;
  /// `-r`: link into one object that can be linked again.
  bool partialLink = false;
  bool linkTimeOptimization = false;
  bool keepRelocatablePtx = false;
  bool deviceRuntime = true;
  Arguments nvlinkFlags;
  std::string archiver = "ar";
  Arguments archiverFlags;
  bool sharedLibrary = false;
  CudartLinkage cudart = CudartLinkage::Static;
  /// `-l`, `-L` and `-Xlinker`, in their order.
  Arguments linkerFlags;

  std::string cudaPath;
  std::string targetDirectory;
  std::string libdeviceDirectory;
  /// A command such as `distcc`, through which each compile runs.
  Arguments launcher;
  Forwarding forwarding;
  /// False where warpcc runs as `stepExecutable`.
  bool emulateNvccIdentity = true;
  bool run = false;
  /// `warpcc run`, which starts the program itself.
  bool runsAfterwards = false;
  /// The program is run once and thrown away, so it may use all that this processor has.
  bool staysOnThisMachine = false;
  Arguments runArguments;
  bool clean = false;
  /// How many sources compile at once; 0 is one for each core.
  unsigned threads = 0;
  bool noCache = false;
  bool verbose = false;
  bool cpuRemarks = false, cpuVectorizeAll = false;
  bool dryRun = false;
  bool keep = false;
  std::string keepDirectory;
  bool time = false;
  std::string timeFile;
  std::optional<HelpFormat> help;
  bool version = false;
  bool listVirtualArchitectures = false, listRealArchitectures = false;

  /// As it was given, without the program's name.
  Arguments commandLine;
  /// What it takes to compile one of the sources alone: the options, each as one word, less those
  /// that name the goal, the targets, the inputs and the outputs.
  Arguments compileFlags;
};

/// Do the sources' objects go on to a linker or an archiver?
inline bool links(const Options &options) {
  return options.finalPhase == FinalPhase::Link || options.finalPhase == FinalPhase::Library ||
         options.deviceLinkOnly;
}

/// PTX, cubins and fatbins are what they are, with --cpu or without.
inline bool buildsForCpu(const Options &options) {
  return options.processor != Processor::Gpu && options.finalPhase < FinalPhase::Ptx;
}

inline bool isCuda(Language language) {
  return language == Language::Cuda || language == Language::CudaBundle;
}

} // namespace warpcc
