#pragma once

#include "frontend/Diagnostics.h"

#include <clang/Frontend/TextDiagnosticPrinter.h>

namespace warpcc {

/// Renders Clang's diagnostics as Clang would, and holds them back until both sides have spoken.
class DiagnosticRecorder : public clang::DiagnosticConsumer {
public:
  explicit DiagnosticRecorder(clang::DiagnosticOptions &options);

  std::vector<Diagnostic> take() { return std::exchange(recorded, {}); }
  /// Whether an error or a warning lay in a file that came from the cache.
  bool hasDiagnosticInCachedFile() const { return sawCachedFile; }

  void BeginSourceFile(const clang::LangOptions &language,
                       const clang::Preprocessor *preprocessor) override;
  void EndSourceFile() override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override;

private:
  std::string rendered;
  llvm::raw_string_ostream stream{rendered};
  clang::TextDiagnosticPrinter printer;
  std::vector<Diagnostic> recorded;
  bool sawCachedFile = false;
};

} // namespace warpcc
