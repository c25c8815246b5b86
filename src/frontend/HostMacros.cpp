#include "frontend/HostMacros.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

using llvm::StringRef;

namespace warpcc {

/// Maps each name, with its parameters, to its definition.
static std::map<std::string, std::string>
computePredefinedMacros(const clang::CompilerInvocation &original) {
  auto invocation = std::make_shared<clang::CompilerInvocation>(original);
  invocation->getPreprocessorOpts().Macros.clear();
  invocation->getHeaderSearchOpts().UserEntries.clear();
  invocation->getDependencyOutputOpts() = {};
  invocation->getDiagnosticOpts().Warnings.clear();
  clang::IgnoringDiagConsumer diagnostics;
  clang::CompilerInstance compiler(invocation);
  compiler.createVirtualFileSystem(llvm::vfs::getRealFileSystem(), &diagnostics);
  compiler.createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
  std::map<std::string, std::string> macros;
  if (!compiler.createTarget())
    return macros;
  compiler.createFileManager();
  compiler.createSourceManager();
  compiler.createPreprocessor(clang::TU_Complete);
  for (StringRef line : llvm::split(compiler.getPreprocessor().getPredefines(), '\n'))
    if (line.consume_front("#define ") && !line.starts_with("__CUDA_ARCH"))
      macros[line.split(' ').first.str()] = line.split(' ').second;
  return macros;
}

void adoptHostMacros(clang::CompilerInvocation &device, const clang::CompilerInvocation &host) {
  auto hostMacros = computePredefinedMacros(host), deviceMacros = computePredefinedMacros(device);
  std::vector<std::pair<std::string, bool>> changes;
  for (const auto &[name, definition] : deviceMacros)
    if (auto entry = hostMacros.find(name);
        entry != hostMacros.end() && entry->second == definition)
      hostMacros.erase(entry);
    else
      changes.emplace_back(StringRef(name).split('(').first, /*isUndefinition=*/true);
  for (const auto &[name, definition] : hostMacros)
    changes.emplace_back(llvm::join_items('=', name, definition), /*isUndefinition=*/false);
  // The user's own -D and -U come later.
  auto &macros = device.getPreprocessorOpts().Macros;
  macros.insert(macros.begin(), changes.begin(), changes.end());
}

} // namespace warpcc
