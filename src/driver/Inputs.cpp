#include "driver/Inputs.h"

#include "driver/Preprocess.h"
#include "support/Error.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/WithColor.h>

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace warpcc {

static bool isBundle(llvm::StringRef file) {
  auto start = llvm::MemoryBuffer::getFileSlice(file, bundleMarker.size(), 0);
  return start && (*start)->getBuffer() == bundleMarker;
}

static std::optional<Language> languageByName(llvm::StringRef file) {
  if (path::filename(file).contains(".so."))
    return Language::LinkerInput;
  return llvm::StringSwitch<std::optional<Language>>(path::extension(file))
      .Case(".cu", Language::Cuda)
      .Cases({".cpp", ".cc", ".cxx", ".C", ".c++", ".ii"}, Language::Cxx)
      .Cases({".c", ".i"}, Language::C)
      .Case(".ptx", Language::Ptx)
      .Case(".cubin", Language::Cubin)
      .Case(".fatbin", Language::Fatbin)
      .Cases({".o", ".obj", ".a", ".lib", ".so"}, Language::LinkerInput)
      .Default(std::nullopt);
}

static llvm::Expected<Language> languageOf(const std::string &file, const Options &options) {
  if (std::error_code failure = fs::access(file, fs::AccessMode::Exist))
    return userError("cannot read '{0}': {1}", file, failure.message());
  if (fs::is_directory(file))
    return userError("'{0}' is a directory, not a file", file);
  if (file.ends_with(".ii") && isBundle(file))
    return Language::CudaBundle;
  std::optional<Language> language = languageByName(file);
  if (options.language && (!language || *language < Language::Ptx))
    language = options.language;
  if (!language)
    return userError("cannot tell what '{0}' is from its name; for CUDA source, add '-x cu'", file);
  if (language == Language::Cuda && !fs::is_regular_file(file) && file != "/dev/null")
    return userError("'{0}' is not a regular file, and a CUDA source is read once for each side",
                     file);
  return *language;
}

static llvm::Error checkUse(const Input &input, const Options &options) {
  FinalPhase finalPhase = options.finalPhase;
  bool relocatableObject = options.gpu.relocatable && finalPhase <= FinalPhase::Object;
  auto unless = [&](bool usable, const char *message) {
    return usable ? llvm::Error::success() : userError(message, input.path);
  };
  if (options.deviceLinkOnly)
    return unless(finalPhase <= FinalPhase::Object || finalPhase >= FinalPhase::Cubin,
                  "-dlink makes an object, a library, a cubin or a fatbin of '{0}'");
  switch (input.language) {
  case Language::Cuda:
  case Language::CudaBundle:
    return llvm::Error::success();
  case Language::Cxx:
  case Language::C:
    return unless(finalPhase < FinalPhase::Bundle,
                  "'{0}' has no device code to write; for CUDA source, add '-x cu'");
  case Language::Ptx:
    return unless(finalPhase >= FinalPhase::Cubin || relocatableObject,
                  "'{0}' is PTX, which needs -cubin, -fatbin, -dc or -dlink");
  case Language::Cubin:
    return unless(finalPhase == FinalPhase::Fatbin || relocatableObject,
                  "'{0}' is a cubin, which needs -fatbin, -dc or -dlink");
  case Language::Fatbin:
    return unless(false, "'{0}' is a fatbin, which needs -dlink");
  case Language::LinkerInput:
    return unless(links(options), "'{0}' is for the linker, and this command does not link");
  }
  llvm_unreachable("every language has a use");
}

llvm::Expected<std::vector<Input>> classifyInputs(const Options &options) {
  if (options.inputs.empty())
    return userError("no input files; 'warpcc --help' shows the usage");
  std::vector<Input> inputs, unused;
  for (const std::string &file : options.inputs) {
    llvm::Expected<Language> language = languageOf(file, options);
    if (!language)
      return language.takeError();
    bool isUnused = *language == Language::LinkerInput && !links(options);
    (isUnused ? unused : inputs).push_back({file, *language});
  }
  for (const Input &input : inputs.empty() ? unused : inputs)
    if (llvm::Error error = checkUse(input, options))
      return error;
  // Make rules often list every prerequisite on a line that only compiles.
  for (const Input &input : unused) {
    llvm::WithColor::warning(llvm::errs(), "warpcc")
        << "'" << input.path << "' is not used, as this command does not link\n";
    if (llvm::Error error = checkOutput(options.output, input))
      return error;
  }
  // After `-o`, the program's name is easily left out.
  if (options.finalPhase <= FinalPhase::Object && fs::is_regular_file(options.output) &&
      llvm::is_contained({".cu", ".cuh", ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp"},
                         path::extension(options.output)))
    return userError("the output '{0}' would overwrite a source file", options.output);
  if (!links(options) && !options.output.empty() && inputs.size() > 1)
    return userError("-o names one file, but each of the {0} sources makes its own", inputs.size());
  return inputs;
}

std::string inOutputDirectory(const Options &options, llvm::StringRef file) {
  if (options.outputDirectory.empty() || path::is_absolute(file) || file == "-")
    return file.str();
  llvm::SmallString<128> joined(options.outputDirectory);
  path::append(joined, file);
  return std::string(joined);
}

std::string outputPath(const Options &options, llvm::StringRef byDefault) {
  return options.output.empty() ? inOutputDirectory(options, byDefault) : options.output;
}

llvm::Error checkOutput(const std::string &output, llvm::ArrayRef<Input> inputs) {
  if (output == "-" ||
      (fs::exists(output) && !fs::is_regular_file(output) && !fs::is_directory(output)))
    return llvm::Error::success();
  for (const Input &input : inputs)
    if (fs::equivalent(output, input.path))
      return userError("the output '{0}' would overwrite the input '{1}'", output, input.path);
  if (fs::is_directory(output))
    return userError("cannot write '{0}': it is a directory", output);
  llvm::StringRef directory = path::parent_path(output);
  if (!directory.empty() && !fs::is_directory(directory))
    return userError("cannot write '{0}': there is no directory '{1}'", output, directory);
  return llvm::Error::success();
}

} // namespace warpcc
