#include "driver/HostFlags.h"

#include "driver/OptionHandlers.h"
#include "support/Error.h"

#include <clang/Options/Options.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/WithColor.h>

using llvm::append_range;
using llvm::append_values;
using llvm::Error;
using llvm::StringRef;
namespace ids = clang::options;

namespace warpcc {

static bool startsWithAny(StringRef flag, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return flag.starts_with(prefix); });
}

/// GCC would compute something else with these, and Clang has no counterpart.
static bool changesResults(StringRef flag) {
  return startsWithAny(flag, {"-fsingle-precision-constant", "-fopenacc", "-fnon-call-exceptions",
                              "-fsso-struct", "-fleading-underscore", "-fgnu-tm", "-mfpmath=387",
                              "-fwide-exec-charset", "-fsignaling-nans", "-fpcc-struct-return"});
}

/// These would tie the object to LLVM's tools or libraries, where GCC's do the link.
static bool needsOwnToolchain(StringRef flag) {
  return startsWithAny(flag, {"-flto", "-ffat-lto-objects", "-Wa,", "-gsplit-dwarf", "-save-temps",
                              "-fprofile-use", "-fprofile-dir", "-fprofile-update"});
}

static bool countsExecutions(StringRef flag) {
  return startsWithAny(
      flag, {"--coverage", "-coverage", "-fprofile-arcs", "-ftest-coverage", "-fprofile-generate"});
}

static bool changesReading(const llvm::opt::Option &option, StringRef flag) {
  return option.matches(ids::OPT_Preprocessor_Group) ||
         option.matches(ids::OPT_m_x86_Features_Group) ||
         startsWithAny(flag, {"-std=",
                              "-march=",
                              "-pthread",
                              "-w",
                              "-Wno-",
                              "-Wp,",
                              "--sysroot",
                              "-fexceptions",
                              "-fno-exceptions",
                              "-frtti",
                              "-fno-rtti",
                              "-funsigned-char",
                              "-fsigned-char",
                              "-fshort-",
                              "-fpack-struct",
                              "-fwrapv",
                              "-ftemplate-",
                              "-fconstexpr-",
                              "-fms-extensions",
                              "-fchar8_t",
                              "-fno-char8_t",
                              "-fcoroutines",
                              "-fno-operator-names",
                              "-faligned-new",
                              "-fdiagnostics-",
                              "-ffile-prefix-map",
                              "-fmacro-prefix-map",
                              "-fdebug-prefix-map"});
}

/// Sorts one option that Clang knows into `result`.
static void place(const llvm::opt::Option &option, const Arguments &words, HostFlags &result) {
  StringRef flag = words.front();
  if (flag == "-fopenmp" || flag.starts_with("-fopenmp=") || flag == "-fno-openmp")
    result.openMp = flag != "-fno-openmp";
  else if (flag == "-Ofast")
    append_values(result.hostOnly, "-O3", "-ffast-math");
  else if (option.matches(ids::OPT_IncludePath_Group) || flag.starts_with("-i"))
    append_range(result.includes, words);
  else if (option.matches(ids::OPT_M_Group))
    append_range(result.hostOnly, words);
  else if (flag.starts_with("-Werror") || changesReading(option, flag))
    append_range(result.bothSides, words);
  else
    append_range(result.hostOnly, words);

  if (flag.starts_with("-fsanitize=")) // GCC's libubsan has no handler for this one.
    result.hostOnly.push_back("-fno-sanitize=function");
}

/// Returns the flags that only GCC knows. They tune its optimiser and its reports.
static llvm::Expected<Arguments> sortFlags(const Arguments &flags, HostFlags &result) {
  auto argv = llvm::map_to_vector(flags, [](const std::string &flag) { return flag.c_str(); });
  llvm::opt::InputArgList list(argv.begin(), argv.end());
  Arguments gccOnly;
  for (unsigned next = 0; next < flags.size();) {
    unsigned first = next;
    StringRef flag = flags[first];
    std::unique_ptr arg =
        clang::getDriverOptTable().ParseOneArg(list, next, llvm::opt::Visibility(ids::ClangOption));
    if (!arg)
      return userError("'-Xcompiler {0}' needs a value", flag);
    const llvm::opt::Option &option = arg->getOption();
    if (changesResults(flag))
      return userError("'-Xcompiler {0}' changes results, and Clang, which compiles the host side "
                       "of a CUDA source, lacks it; move the code that needs it to a .cpp file",
                       flag);
    if (countsExecutions(flag))
      llvm::WithColor::warning(llvm::errs(), "warpcc")
          << "'" << flag << "' instruments .c and .cpp files, but not CUDA sources\n";
    else if (option.matches(ids::OPT_UNKNOWN) || option.hasFlag(ids::Unsupported) ||
             option.matches(ids::OPT_clang_ignored_gcc_optimization_f_Group) ||
             flag == "-mtune=intel")
      gccOnly.push_back(flag.str());
    else if (!needsOwnToolchain(flag) && !option.matches(ids::OPT_INPUT) &&
             !option.hasFlag(ids::LinkerInput))
      place(option, {flags.begin() + first, flags.begin() + next}, result);
  }
  return gccOnly;
}

/// Reads the commands that `-###` prints, each of which starts with a space.
static void readCompilerSetup(StringRef printed, HostFlags &result) {
  for (StringRef line : llvm::split(printed, '\n')) {
    Arguments words;
    if (line.starts_with(" "))
      effect::appendWords(words, line);
    bool isCompile = line.contains("cc1");
    for (size_t i = 0; i + 1 < words.size(); ++i) {
      StringRef word = words[i], directory = llvm::sys::path::parent_path(word);
      if (isCompile && (word == "-I" || word == "-isystem")) {
        append_values(result.compilerIncludes, "-isystem", words[i + 1]);
      } else if (isCompile && word == "-isysroot") {
        result.compilerIncludes.push_back("--sysroot=" + words[i + 1]);
      } else if (llvm::sys::path::filename(word).starts_with("crtbegin") &&
                 directory.contains("/gcc")) {
        result.gccDirectory = directory;
        // Left alone, Clang takes the C++ library of the newest GCC that it can find.
        append_values(result.compilerIncludes, ("--gcc-install-dir=" + directory).str(),
                      "-idirafter", (directory + "/include").str());
      }
    }
  }
}

static void readCompilerVersion(StringRef printed, const Arguments &flags, HostFlags &result) {
  // GCC translates the word "version".
  const llvm::Regex pattern("(gcc|clang)[^0-9/=]* ([0-9]+\\.[0-9]+\\.[0-9]+)");
  llvm::SmallVector<StringRef, 3> groups;
  llvm::VersionTuple version;
  constexpr size_t maxLineLength = 200; // Commands are longer, and slow to search.
  for (StringRef line : llvm::split(printed, '\n'))
    if (line.size() < maxLineLength && groups.empty())
      pattern.match(line, &groups);
  if (groups.empty() || version.tryParse(groups[2]))
    return;
  if (groups[1] == "clang") {
    result.manglesConstraints = version.getMajor() >= 18;
    return;
  }
  result.gccVersion = version;
  for (StringRef flag : flags)
    if (flag.consume_front("-fabi-version="))
      flag.consumeInteger(10, result.gccAbiVersion);
  // GCC 12 has version 17, and each later release has added one.
  if (!result.gccAbiVersion)
    result.gccAbiVersion = version.getMajor() + 5;
  result.manglesConstraints = result.gccAbiVersion >= 19;
}

llvm::Expected<HostFlags> translateHostFlags(const Options &options, Workspace &workspace) {
  HostFlags result;
  llvm::Expected<Arguments> gccOnly = sortFlags(options.hostCompilerFlags, result);
  if (!gccOnly)
    return gccOnly.takeError();
  // With these on the line, the host compiler also reports any that is mistyped.
  Command query = {{options.hostCompiler, "-###", "-x", "c++", "/dev/null"}};
  append_range(query.argv, *gccOnly);
  std::string printed;
  if (Error error = workspace.capture(query, printed)) {
    // Its complaints come amid a description of itself.
    bool hasErrors = StringRef(printed).contains("error: ");
    for (StringRef line : llvm::split(printed, '\n'))
      if (hasErrors ? line.contains("error: ") : !line.empty())
        llvm::errs() << line << '\n';
    return error;
  }
  readCompilerSetup(printed, result);
  readCompilerVersion(printed, options.hostCompilerFlags, result);
  return result;
}

} // namespace warpcc
