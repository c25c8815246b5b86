#pragma once

#include "frontend/Diagnostics.h"
#include "frontend/KernelSignatures.h"

#include <llvm/Support/Error.h>

#include <memory>

namespace llvm {
class Module;
}

namespace warpcc {

namespace cache {
class HeaderCache;
}

struct IncludedFile {
  std::string path;
  bool isSystem;
};

/// Clang at work on one side of one source, inside this process. Translations share nothing, so
/// each may run on its own thread. A failure's reasons are in `takeDiagnostics`.
class TranslationUnit {
public:
  /// `arguments` are a command line for Clang's driver that makes one compile. A device side takes
  /// its predefined macros from the host's command line, `hostArguments`.
  explicit TranslationUnit(std::vector<std::string> arguments,
                           std::vector<std::string> hostArguments = {});
  ~TranslationUnit();

  llvm::Error preprocess();
  const std::string &preprocessedText() const;

  /// Parses the source into IR that no pass has touched. It is the same with a cache and without.
  llvm::Error generateIr(cache::HeaderCache *cache = nullptr);
  llvm::Module &module();
  llvm::MutableArrayRef<KernelSignature> getKernels();

  /// Leaks the parse and the IR, which a crash may have corrupted. `generateIr` can then run again.
  void abandon();

  /// Caches a library header for command lines like this one, and leaves the source alone.
  llvm::Error cacheHeader(cache::HeaderCache &cache, llvm::StringRef header);

  /// Optimises the host module as Clang would, and returns its object file.
  llvm::Expected<std::string> emitObject();

  /// The source, then each header.
  std::vector<IncludedFile> includedFiles() const;

  /// LLVM's complaints about the module count here too.
  bool hasErrors() const;
  std::vector<Diagnostic> takeDiagnostics();

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace warpcc
