#include "frontend/BackendDiagnostics.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Function.h>

namespace warpcc {
namespace {

std::string messageOf(const llvm::DiagnosticInfo &info) {
  if (const auto *unsupported = llvm::dyn_cast<llvm::DiagnosticInfoUnsupported>(&info)) {
    std::string place =
        unsupported->isLocationAvailable() ? unsupported->getLocationStr() + ": " : "";
    return (place + "in '" + llvm::demangle(unsupported->getFunction().getName()) +
            "': " + unsupported->getMessage())
        .str();
  }
  std::string message;
  llvm::raw_string_ostream out(message);
  llvm::DiagnosticPrinterRawOStream printer(out);
  info.print(printer);
  return llvm::StringRef(message).rtrim().str();
}

struct Handler : llvm::DiagnosticHandler {
  explicit Handler(clang::DiagnosticsEngine &engine) : engine(engine) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    using Engine = clang::DiagnosticsEngine;
    // LLVM's own remarks have kinds of their own. This is one that the user asked us for.
    if (info.getSeverity() == llvm::DS_Remark && info.getKind() == llvm::DK_Generic)
      engine.Report(engine.getCustomDiagID(Engine::Remark, "%0")) << messageOf(info);
    // A loop pragma that could not be followed is no concern of nvcc's either.
    if (info.getSeverity() > llvm::DS_Warning || info.getKind() == llvm::DK_OptimizationFailure)
      return true;
    Engine::Level level = info.getSeverity() == llvm::DS_Error ? Engine::Error : Engine::Warning;
    engine.Report(engine.getCustomDiagID(level, "%0")) << messageOf(info);
    return true;
  }

  clang::DiagnosticsEngine &engine;
};

} // namespace

void reportBackendDiagnostics(llvm::LLVMContext &context, clang::DiagnosticsEngine &engine) {
  context.setDiagnosticHandler(std::make_unique<Handler>(engine));
}

} // namespace warpcc
