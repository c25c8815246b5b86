#include "frontend/cache/Configuration.h"

#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

using llvm::StringRef;

namespace warpcc::cache {
namespace {

bool startsWithAny(StringRef text, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

bool holds(StringRef directory, StringRef name) {
  return llvm::sys::fs::exists(directory + "/" + name);
}

std::string currentDirectory() {
  llvm::SmallString<128> directory;
  std::ignore = llvm::sys::fs::current_path(directory);
  return std::string(directory);
}

void splitMacros(clang::PreprocessorOptions &options, llvm::function_ref<bool(StringRef)> alsoShare,
                 std::vector<std::string> &own) {
  llvm::erase_if(options.Macros, [&](const auto &macro) {
    StringRef name = StringRef(macro.first).take_until([](char c) { return c == '=' || c == '('; });
    if (alsoShare(name) || startsWithAny(name, {"_", "NDEBUG", "CUDA_", "CUB_", "THRUST_", "CCCL_",
                                                "LIBCUDACXX_", "NVTX_"}))
      return false;
    own.push_back(name.str());
    return true;
  });
}

bool isCompilersDirectory(const clang::HeaderSearchOptions &options, StringRef directory) {
  return directory.starts_with(options.ResourceDir) || holds(directory, "bits/stl_vector.h");
}

/// The user's directories are listed ahead of the compiler's. One that holds a library stays.
void splitDirectories(clang::HeaderSearchOptions &options, std::vector<std::string> &own) {
  auto &entries = options.UserEntries;
  auto isOwn = [&](const clang::HeaderSearchOptions::Entry &entry) {
    if (entry.Group == clang::frontend::After ||
        llvm::any_of(std::array{"cuda_runtime.h", "thrust/version.h", "cub/version.cuh",
                                "cuda/std/version", "stdio.h"},
                     [&](StringRef name) { return holds(entry.Path, name); }))
      return false;
    own.push_back(entry.Path);
    return true;
  };
  auto end = llvm::find_if(
      entries, [&](const auto &entry) { return isCompilersDirectory(options, entry.Path); });
  entries.erase(std::remove_if(entries.begin(), end, isOwn), end);
}

/// These may differ between two compiles of one source, and have no part in parsing it.
void forgetRun(clang::CompilerInvocation &invocation) {
  invocation.getLangOpts().CUID.clear();
  invocation.getDiagnosticOpts().ShowColors = false;
  invocation.getDiagnosticOpts().MessageLength = 0;
}

/// Whatever is not known to concern one source only stays, so a new option costs misses at worst.
void forgetSource(clang::CompilerInvocation &invocation) {
  forgetRun(invocation);
  clang::FrontendOptions &frontend = invocation.getFrontendOpts();
  frontend.Inputs = {{"-", frontend.Inputs.front().getKind()}};
  frontend.OutputFile.clear();
  frontend.ProgramAction = clang::frontend::ParseSyntaxOnly;
  invocation.getPreprocessorOpts().Includes.clear();
  invocation.getDependencyOutputOpts() = {};
  clang::CodeGenOptions &code = invocation.getCodeGenOpts();
  for (std::string *path :
       {&code.MainFileName, &code.DebugCompilationDir, &code.CoverageCompilationDir,
        &code.ObjectFilenameForDebug, &code.CudaGpuBinaryFileName, &code.CoverageNotesFile,
        &code.CoverageDataFile, &code.SplitDwarfFile, &code.SplitDwarfOutput})
    path->clear();
}

} // namespace

bool Configuration::isLibraryHeader(StringRef directory, StringRef name) const {
  return name == prelude || llvm::is_contained(libraryDirectories, directory) ||
         (llvm::is_contained(directories, directory) &&
          startsWithAny(name,
                        {"thrust/", "cub/", "cuda/", "cuda_", "cuda.h", "cooperative_groups"}));
}

std::shared_ptr<clang::CompilerInvocation> Configuration::invocation() const {
  std::vector<const char *> argv;
  argv.reserve(arguments.size());
  for (const std::string &argument : arguments)
    argv.push_back(argument.c_str());
  clang::DiagnosticOptions options;
  clang::DiagnosticsEngine silent(clang::DiagnosticIDs::create(), options,
                                  new clang::IgnoringDiagConsumer);
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::CompilerInvocation::CreateFromArgs(*invocation, argv, silent);
  return invocation;
}

Configuration Configuration::whole(const clang::CompilerInvocation &invocation) {
  clang::CompilerInvocation plain = invocation;
  forgetRun(plain);
  return {.arguments = plain.getCC1CommandLine(), .workingDirectory = currentDirectory()};
}

SplitCommandLine splitCommandLine(const clang::CompilerInvocation &invocation,
                                  llvm::function_ref<bool(StringRef)> alsoShare) {
  SplitCommandLine split;
  Configuration &shared = split.shared;
  shared.prelude = invocation.getPreprocessorOpts().Includes.front();

  clang::CompilerInvocation bare = invocation;
  forgetSource(bare);
  splitMacros(bare.getPreprocessorOpts(), alsoShare, split.ownMacros);
  clang::HeaderSearchOptions &search = bare.getHeaderSearchOpts();
  splitDirectories(search, split.ownDirectories);
  shared.arguments = bare.getCC1CommandLine();

  for (const clang::HeaderSearchOptions::Entry &entry : search.UserEntries) {
    StringRef directory = StringRef(entry.Path).rtrim('/');
    shared.directories.push_back(directory.str());
    if (isCompilersDirectory(search, directory) ||
        (holds(directory, "cuda_runtime.h") && !holds(directory, "stdio.h")))
      shared.libraryDirectories.push_back(directory.str());
    if (llvm::sys::path::is_relative(directory))
      shared.workingDirectory = currentDirectory();
  }
  return split;
}

} // namespace warpcc::cache
