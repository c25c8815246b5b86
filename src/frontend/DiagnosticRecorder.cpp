#include "frontend/DiagnosticRecorder.h"

#include <clang/Basic/SourceManager.h>

namespace warpcc {

DiagnosticRecorder::DiagnosticRecorder(clang::DiagnosticOptions &options)
    : printer(stream, options) {
  stream.enable_colors(true);
}

void DiagnosticRecorder::BeginSourceFile(const clang::LangOptions &language,
                                         const clang::Preprocessor *preprocessor) {
  printer.BeginSourceFile(language, preprocessor);
}

void DiagnosticRecorder::EndSourceFile() { printer.EndSourceFile(); }

void DiagnosticRecorder::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                          const clang::Diagnostic &info) {
  DiagnosticConsumer::HandleDiagnostic(level, info);
  bool hasPlace = info.getLocation().isValid();
  if (hasPlace && level != clang::DiagnosticsEngine::Note) {
    const clang::SourceManager &sources = info.getSourceManager();
    sawCachedFile |= sources.isLoadedSourceLocation(sources.getFileLoc(info.getLocation()));
  }
  printer.setPrefix(hasPlace ? "" : "warpcc");
  printer.HandleDiagnostic(level, info);
  if (level != clang::DiagnosticsEngine::Note || recorded.empty()) {
    std::string place =
        hasPlace ? info.getLocation().printToString(info.getSourceManager()) : rendered;
    // Each side numbers our own diagnostics as it meets them, so the wording stands for the kind.
    llvm::StringRef kind = info.getDiags()->getDiagnosticIDs()->getDescription(info.getID());
    recorded.push_back({place + " " + kind.str(), ""});
  }
  recorded.back().text += std::exchange(rendered, {});
}

} // namespace warpcc
