#include "driver/OptionHandlers.h"

#include "frontend/dialect/Warnings.h"
#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/StringSaver.h>

using llvm::Error;
using llvm::StringRef;

namespace warpcc::effect {

template <class T, class Field>
static Error choose(StringRef value, std::initializer_list<std::pair<StringRef, T>> choices,
                    Field &field) {
  for (const auto &[name, choice] : choices)
    if (name == value) {
      field = choice;
      return Error::success();
    }
  return userError("expected one of: {0}", llvm::join(llvm::make_first_range(choices), ", "));
}

static Error parseCount(StringRef value, unsigned &count) {
  return value.getAsInteger(10, count) ? userError("expected a whole number") : Error::success();
}

/// Tools add -c, -E or -M to a line that already has a goal, so the earlier stop wins.
static int getPhaseOrder(FinalPhase finalPhase) {
  switch (finalPhase) {
  case FinalPhase::Link:
    return 0;
  case FinalPhase::Object:
    return 1;
  case FinalPhase::Preprocess:
    return 3;
  case FinalPhase::Dependencies:
    return 4;
  default:
    return 2;
  }
}

Error stopAt(Options &options, FinalPhase finalPhase) {
  if (finalPhase != options.finalPhase &&
      getPhaseOrder(finalPhase) == getPhaseOrder(options.finalPhase))
    return userError("another option already asks for a different kind of output");
  if (getPhaseOrder(finalPhase) > getPhaseOrder(options.finalPhase))
    options.finalPhase = finalPhase;
  return Error::success();
}

Error parseBool(StringRef value, bool &result) {
  return choose<bool>(value, {{"true", true}, {"false", false}, {"1", true}, {"0", false}}, result);
}

void appendWords(Arguments &to, StringRef value) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(value, saver, words);
  llvm::append_range(to, words);
}

Error cudart(Options &options, StringRef value) {
  using enum CudartLinkage;
  return choose<CudartLinkage>(value, {{"static", Static}, {"shared", Shared}, {"none", None}},
                               options.cudart);
}

Error defaultStream(Options &options, StringRef kind) {
  constexpr const char *macro = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1";
  bool perThread = false;
  if (Error error =
          choose<bool>(kind, {{"legacy", false}, {"per-thread", true}, {"null", false}}, perThread))
    return error;
  llvm::erase(options.preprocessorFlags, macro);
  if (perThread)
    options.preprocessorFlags.push_back(macro);
  return Error::success();
}

Error deviceOptimization(Options &options, StringRef value) {
  return choose<bool>(value, {{"on", true}}, options.optimizeUnderDebug);
}

Error deviceRuntime(Options &options, StringRef linkage) {
  return choose<bool>(linkage, {{"static", true}, {"none", false}}, options.deviceRuntime);
}

Error disableOptimization(Options &options, StringRef name) {
  llvm::SmallVector<StringRef> names;
  for (const OptimizationInfo &optimization : allOptimizations()) {
    if (optimization.name == name) {
      options.gpu.disabled.insert(optimization.id);
      return Error::success();
    }
    names.push_back(optimization.name);
  }
  return userError("expected one of: {0}", llvm::join(names, ", "));
}

void setDiagnostic(Options &options, StringRef prefix, StringRef number) {
  for (StringRef group : dialect::warningGroupsFor(number))
    options.warningFlags.push_back((prefix + group).str());
}

Error frontEndOption(Options &options, StringRef flag) {
  Arguments words;
  appendWords(words, flag);
  // A word without dashes is a value of the flag before it.
  StringRef &prefix = options.frontEndWarningPrefix;
  for (StringRef word : words) {
    if (!word.starts_with("-")) {
      if (!prefix.empty())
        setDiagnostic(options, prefix, word);
      continue;
    }
    auto [name, value] = word.split('=');
    if (name != "-w" && llvm::none_of(std::array{"diag", "error", "warn", "remarks"},
                                      [&](StringRef topic) { return name.contains(topic); }))
      return userError("cudafe++ is never run, so only its flags on diagnostics are accepted");
    prefix = llvm::StringSwitch<StringRef>(name)
                 .Case("--diag_suppress", "-Wno-")
                 .Case("--diag_warning", "-W")
                 .Case("--diag_error", "-Werror=")
                 .Default("");
    if (!prefix.empty())
      setDiagnostic(options, prefix, value);
  }
  return Error::success();
}

Error generateCode(Options &options, StringRef specification) {
  // Both code=[a,b] and code="a,b" list several, and the quotes may arrive escaped.
  std::string plain = specification.str();
  llvm::erase_if(plain, [](char c) { return StringRef("[]\"'\\ ").contains(c); });
  TargetRequest request;
  for (StringRef item : llvm::split(plain, ',')) {
    if (item.consume_front("arch="))
      request.arch = item;
    else if (item.consume_front("code=") || !request.codes.empty())
      request.codes.push_back(item.str());
  }
  if (request.arch.empty() || request.codes.empty())
    return userError("expected the form arch=compute_90,code=sm_90");
  options.moreTargets.push_back(request);
  return Error::success();
}

Error help(Options &options, StringRef format) {
  using enum HelpFormat;
  return choose<HelpFormat>(
      format.empty() ? "text" : format,
      {{"text", Text}, {"markdown", Markdown}, {"man", Man}, {"bash", Bash}, {"zsh", Zsh}},
      options.help);
}

Error hostCompiler(Options &options, StringRef value) {
  value = value.trim('"');
  options.hostCompiler = llvm::sys::fs::is_directory(value) ? (value + "/g++").str() : value.str();
  return Error::success();
}

Error hostOptimization(Options &options, StringRef level) {
  unsigned number = 0;
  if (level.getAsInteger(10, number) && !llvm::is_contained({"s", "z", "g", "fast"}, level))
    return userError("expected a level from 0 to 3");
  options.hostOptimization = number > 3 ? "3" : level;
  return Error::success();
}

Error language(Options &options, StringRef name) {
  using enum Language;
  return choose<Language>(name, {{"cu", Cuda}, {"cuda", Cuda}, {"c++", Cxx}, {"c", C}},
                          options.language);
}

Error linkerOption(Options &options, StringRef value) {
  Arguments words;
  appendWords(words, value);
  for (const std::string &word : words)
    llvm::append_values(options.linkerFlags, "-Xlinker", word);
  return Error::success();
}

Error machine(Options &, StringRef bits) {
  return bits == "64" ? Error::success() : userError("CUDA has only 64-bit targets");
}

Error maxRegisters(Options &options, StringRef count) {
  unsigned registers = 0;
  if (Error error = parseCount(count, registers))
    return error;
  if (registers != 0)
    options.ptxasFlags.push_back("-maxrregcount=" + std::to_string(registers));
  return Error::success();
}

Error stackProtector(Options &, StringRef value) {
  bool wanted = false;
  if (Error error = parseBool(value, wanted))
    return error;
  return wanted ? userError("warpcc puts no stack canaries in device code") : Error::success();
}

Error standard(Options &options, StringRef name) {
  StringRef year = name;
  if (!(year.consume_front("c++") || year.consume_front("gnu++")) ||
      !llvm::is_contained({"03", "11", "14", "17", "20", "23"}, year))
    return userError("expected one of: c++03, c++11, c++14, c++17, c++20, c++23");
  options.standard = name;
  return Error::success();
}

Error threads(Options &options, StringRef count) { return parseCount(count, options.threads); }

Error warningsAsErrors(Options &options, StringRef kind) {
  // Clang refuses a call across execution spaces outright, and lacks the last three warnings.
  StringRef flag;
  if (Error error =
          choose<StringRef>(kind,
                            {{"all-warnings", "-Werror"},
                             {"reorder", "-Werror=reorder"},
                             {"deprecated-declarations", "-Werror=deprecated-declarations"},
                             {"cross-execution-space-call", ""},
                             {"default-stream-launch", ""},
                             {"missing-launch-bounds", ""},
                             {"ext-lambda-captures-this", ""}},
                            flag))
    return error;
  if (!flag.empty())
    options.hostCompilerFlags.push_back(flag.str());
  if (flag == "-Werror") {
    options.ptxasFlags.push_back("--warning-as-error");
    options.nvlinkFlags.push_back("--warning-as-error");
  }
  return Error::success();
}

Error useFastMath(Options &options, StringRef) {
  NumericMode fast = {
      .flushDenormals = true, .preciseDivide = false, .preciseSqrt = false, .fastIntrinsics = true};
  for (auto field : options.explicitNumericFields)
    fast.*field = options.gpu.numeric.*field;
  options.gpu.numeric = fast;
  return Error::success();
}

} // namespace warpcc::effect
