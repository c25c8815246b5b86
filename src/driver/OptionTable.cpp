#include "driver/OptionTable.h"

#include "driver/OptionEffects.h"

#include <llvm/ADT/STLExtras.h>

namespace warpcc {

using namespace effect;
using enum OptionGroup;
using enum OptionShape;
using Text = const std::string &;

constexpr bool wholeBuild = true;

// clang-format off
static constexpr Option table[] = {
  {"output-file", "o", Joined, "FILE", Everyday, "Name the output",
   store<&Options::output>, wholeBuild},
  {"compile", "c", Flag, "", Everyday, "Make an object file from each source; do not link",
   stopAt<Goal::Object>, wholeBuild},
  {"gpu-architecture", "arch", Value, "ARCH", Everyday,
   "Build for a GPU: sm_90, compute_90 (PTX only), native, all or all-major",
   change<[](Options &o, Text v) { o.target.arch = v; }>},
  {"optimize", "O", Joined, "LEVEL", Everyday,
   "Optimise host code, from 0 to 3; device code is optimised unless -G is given",
   hostOptimization},
  {"debug", "g", Flag, "", Everyday, "Add debug information to host code",
   set<&Options::hostDebug>},
  {"device-debug", "G", Flag, "", Everyday,
   "Add debug information to device code, and do not optimise it",
   change<[](Options &o, Text) { o.deviceDebug = true; o.gpu.optimize = false; }>},
  {"std", "std", Value, "c++NN", Everyday, "Choose the C++ standard (default: c++17)", standard},
  {"include-path", "I", JoinedList, "DIR", Everyday, "Search a folder for headers",
   change<[](Options &o, Text v) { llvm::append_values(o.preprocessorFlags, "-I", v); }>},
  {"define-macro", "D", JoinedList, "NAME[=VALUE]", Everyday, "Define a macro",
   change<[](Options &o, Text v) { o.preprocessorFlags.push_back("-D" + v); }>},
  {"library", "l", JoinedList, "NAME", Everyday, "Link a library",
   change<[](Options &o, Text v) { o.linkerFlags.push_back("-l" + v); }>, wholeBuild},
  {"cpu", "", Flag, "", Everyday, "Run the device code on the CPU; the program needs no GPU",
   change<[](Options &o, Text) { o.processor = std::max(o.processor, Processor::Cpu); }>},
  {"help", "h", Flag, "", Everyday, "Show this help", set<&Options::help>},
  {"version", "V", Flag, "", Everyday, "Show the version", set<&Options::version>},

  {"emulate", "", Flag, "", Target,
   "As --cpu, but run the code as optimised for the GPU, and check its address spaces",
   change<[](Options &o, Text) { o.processor = Processor::EmulatedGpu; }>},
  {"gpu-code", "code", List, "ARCH", Target, "Choose what to embed of -arch: sm_90, compute_90",
   change<[](Options &o, Text v) { o.target.codes.push_back(v); }>},
  {"generate-code", "gencode", Value, "arch=A,code=C", Target,
   "Add a target, as -arch and -code do; may be repeated", generateCode},
  {"cuda-gpu-arch", "", List, "ARCH", Target, "Add a target, in Clang's spelling",
   change<[](Options &o, Text v) { o.moreTargets.push_back({v, {}}); }>},
  {"offload-arch", "", List, "ARCH", Target, "The same as --cuda-gpu-arch",
   change<[](Options &o, Text v) { o.moreTargets.push_back({v, {}}); }>},
  {"cuda-path", "", Value, "DIR", Target, "Use this CUDA toolkit", store<&Options::cudaPath>},
  {"compiler-bindir", "ccbin", Value, "PATH", Target,
   "Compile .c and .cpp files, and link, with this compiler (default: g++)", hostCompiler},

  {"use_fast_math", "use_fast_math", Flag, "", Numeric,
   "Use the fast intrinsics, with -ftz=true -prec-div=false -prec-sqrt=false",
   change<[](Options &o, Text) {
     o.gpu.numeric = {.flushDenormals = true, .preciseDivide = false, .preciseSqrt = false,
                      .contract = o.gpu.numeric.contract, .fastIntrinsics = true};
   }>},
  {"ftz", "ftz", Value, "true|false", Numeric, "Flush denormal floats to zero (default: false)",
   numeric<&NumericMode::flushDenormals>},
  {"prec-div", "prec-div", Value, "true|false", Numeric,
   "Round float division exactly (default: true)", numeric<&NumericMode::preciseDivide>},
  {"prec-sqrt", "prec-sqrt", Value, "true|false", Numeric,
   "Round float square roots exactly (default: true)", numeric<&NumericMode::preciseSqrt>},
  {"fmad", "fmad", Value, "true|false", Numeric,
   "Fuse a multiply and an add into one rounding (default: true)", numeric<&NumericMode::contract>},

  {"ptx", "ptx", Flag, "", Output, "Write the device code as PTX", stopAt<Goal::Ptx>, wholeBuild},
  {"cubin", "cubin", Flag, "", Output, "Write the device code as machine code for one GPU",
   stopAt<Goal::Cubin>, wholeBuild},
  {"fatbin", "fatbin", Flag, "", Output, "Write the device code for every target in one file",
   stopAt<Goal::Fatbin>, wholeBuild},
  {"emit-llvm", "emit-llvm", Flag, "", Output, "Write the device code as optimised LLVM IR",
   stopAt<Goal::DeviceIr>, wholeBuild},
  {"preprocess", "E", Flag, "", Output, "Print the source as the device side reads it",
   stopAt<Goal::Preprocess>, wholeBuild},
  {"generate-dependencies", "M", Flag, "", Output, "Print a make rule of the files that are read",
   stopAt<Goal::Dependencies>, wholeBuild},
  {"generate-nonsystem-dependencies", "MM", Flag, "", Output, "As -M, without system headers",
   [](Options &o, llvm::StringRef) {
     o.dependencies.systemHeaders = false;
     return stopAt(o, Goal::Dependencies);
   }, wholeBuild},
  {"generate-dependencies-with-compile", "MD", Flag, "", Output,
   "Compile, and write that rule to a .d file",
   change<[](Options &o, Text) { o.dependencies.whileCompiling = true; }>},
  {"generate-nonsystem-dependencies-with-compile", "MMD", Flag, "", Output,
   "As -MD, without system headers",
   change<[](Options &o, Text) {
     o.dependencies.whileCompiling = true;
     o.dependencies.systemHeaders = false;
   }>},
  {"dependency-output", "MF", Joined, "FILE", Output, "Write the rule to this file",
   change<[](Options &o, Text v) { o.dependencies.file = v; }>},
  {"dependency-target-name", "MT", Joined, "TARGET", Output, "Name the rule's target",
   change<[](Options &o, Text v) { o.dependencies.targets.push_back(v); }>},
  {"generate-dependency-targets", "MP", Flag, "", Output, "Add an empty rule for each header",
   change<[](Options &o, Text) { o.dependencies.phonyTargets = true; }>},

  {"x", "x", Joined, "cu|c++|c", Source, "Read every source as this language", language, wholeBuild},
  {"undefine-macro", "U", JoinedList, "NAME", Source, "Undefine a macro",
   change<[](Options &o, Text v) { o.preprocessorFlags.push_back("-U" + v); }>},
  {"system-include", "isystem", JoinedList, "DIR", Source, "Search a folder for system headers",
   change<[](Options &o, Text v) { llvm::append_values(o.preprocessorFlags, "-isystem", v); }>},
  {"pre-include", "include", List, "FILE", Source, "Include a header ahead of each source",
   change<[](Options &o, Text v) { llvm::append_values(o.preprocessorFlags, "-include", v); }>},
  {"compiler-options", "Xcompiler", List, "FLAG", Source, "Pass GCC's flags to the host compile",
   change<[](Options &o, Text v) { appendWords(o.hostCompilerFlags, v); }>},
  {"disable-warnings", "w", Flag, "", Source, "Show no warnings",
   change<[](Options &o, Text) {
     o.hostCompilerFlags.push_back("-w");
     o.ptxasFlags.push_back("-w");
   }>},

  {"library-path", "L", JoinedList, "DIR", Link, "Search a folder for libraries",
   change<[](Options &o, Text v) { o.linkerFlags.push_back("-L" + v); }>, wholeBuild},
  {"shared", "shared", Flag, "", Link, "Link a shared library", set<&Options::sharedLibrary>},
  {"cudart", "cudart", Value, "static|shared|none", Link,
   "How to link the CUDA runtime (default: static)", cudart, wholeBuild},
  {"linker-options", "Xlinker", List, "FLAG", Link, "Pass flags to the linker", linkerOption,
   wholeBuild},
  {"", "pthread", Flag, "", Link, "Build with POSIX threads",
   change<[](Options &o, Text) { o.hostCompilerFlags.push_back("-pthread"); }>},

  {"verbose", "v", Flag, "", Inspect, "Print each step as it runs", set<&Options::verbose>,
   wholeBuild},
  {"dryrun", "dryrun", Flag, "", Inspect, "Print each step and run none", set<&Options::dryRun>,
   wholeBuild},
  {"keep", "keep", Flag, "", Inspect, "Keep the intermediate files: LLVM IR, PTX, cubins, objects",
   set<&Options::keep>},
  {"keep-dir", "keep-dir", Value, "DIR", Inspect, "Where --keep puts them (default: here)",
   store<&Options::keepFolder>},
  {"time", "time", OptionalValue, "CSV", Inspect, "Time the stages; append to a file if given",
   change<[](Options &o, Text v) { o.time = true; o.timeFile = v; }>, wholeBuild},
  {"resource-usage", "res-usage", Flag, "", Inspect, "Show each kernel's registers and memory",
   change<[](Options &o, Text) { o.ptxasFlags.push_back("-v"); }>},
  {"generate-line-info", "lineinfo", Flag, "", Inspect,
   "Add line numbers to optimised device code, for profilers", set<&Options::lineInfo>},
  {"print-after", "", Value, "PASS", Inspect,
   "Print the device IR after each pass whose name contains this",
   change<[](Options &o, Text v) { o.gpu.printAfter = v; }>},
  {"verify-ir", "", Flag, "", Inspect, "Check the device IR after every pass",
   change<[](Options &o, Text) { o.gpu.verifyEach = true; }>},

  {"maxrregcount", "maxrregcount", Value, "N", Tuning, "Limit the registers of each thread",
   maxRegisters},
  {"ptxas-options", "Xptxas", List, "FLAG", Tuning, "Pass flags to ptxas, such as -v",
   change<[](Options &o, Text v) { appendWords(o.ptxasFlags, v); }>},
  {"disable-opt", "", List, "NAME", Tuning, "Switch off one of the optimisations below",
   disableOptimization},
  {"threads", "t", Joined, "N", Tuning, "Compile this many sources at once (default: one a core)",
   threads, wholeBuild},
};
// clang-format on

llvm::ArrayRef<Option> optionTable() { return table; }

} // namespace warpcc
