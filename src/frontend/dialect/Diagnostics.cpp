// Stands between Clang and whoever prints its diagnostics.
//
// Under nvcc, `-Xcompiler -Wall,-Werror` is addressed to GCC, which never sees device code and
// lacks many of Clang's warnings. Those are dropped here. Clang gives up on code once it has counted
// an error, so it is not told of -Werror: warnings are promoted here, if they are kept.
#include "frontend/dialect/Steps.h"
#include "frontend/dialect/Warnings.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/SemaCUDA.h>

using namespace clang;

namespace warpcc::dialect {
namespace {

/// The one warning of Clang's own in -Wnvcc-compat. Its state stands for that of ours.
constexpr unsigned overloadBySide = diag::warn_offload_incompatible_redeclare;

bool isForDeviceOnly(const Decl *declaration) {
  if (const auto *generic = dyn_cast<TemplateDecl>(declaration))
    declaration = generic->getTemplatedDecl();
  return declaration && !declaration->hasAttr<CUDAHostAttr>() &&
         (declaration->hasAttr<CUDADeviceAttr>() || declaration->hasAttr<CUDAGlobalAttr>() ||
          declaration->hasAttr<CUDAConstantAttr>());
}

const NamedDecl *namedBy(const Diagnostic &diagnostic, unsigned argument) {
  return reinterpret_cast<const NamedDecl *>(diagnostic.getRawArg(argument));
}

class Filter : public DiagnosticConsumer {
public:
  explicit Filter(CompilerInstance &compiler)
      : compiler(compiler), engine(compiler.getDiagnostics()), owned(engine.takeClient()),
        next(*engine.getClient()), warningsAreErrors(engine.getWarningsAsErrors()) {
    engine.setWarningsAsErrors(false);
  }

  void EndSourceFile() override { next.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &info) override {
    if (level == DiagnosticsEngine::Note && faultyTemplate)
      return deferDiagnostic(*faultyTemplate, info, /*isNote=*/true);
    if (level == DiagnosticsEngine::Note)
      return wantsNotes ? pass(level, info) : void();
    faultyTemplate = nullptr;
    if (level == DiagnosticsEngine::Warning) {
      wantsNotes = !isUnwanted(info);
      return wantsNotes
                 ? pass(warningsAreErrors && !isExempt(info) ? DiagnosticsEngine::Error : level,
                        info)
                 : void();
    }
    std::optional<std::string> advice = adviceFor(info);
    if (level == DiagnosticsEngine::Error && !advice && waitsForInstantiation(info))
      return;
    wantsNotes = !advice;
    DiagnosticStorage nothing;
    pass(level,
         advice ? Diagnostic(&engine, info.getLocation(), info.getID(), nothing, *advice) : info);
  }

private:
  void pass(DiagnosticsEngine::Level level, const Diagnostic &info) {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    next.HandleDiagnostic(level, info);
  }

  bool waitsForInstantiation(const Diagnostic &error) {
    faultyTemplate = compiler.hasSema() ? templateAtFault(compiler.getSema(), error) : nullptr;
    if (!faultyTemplate)
      return false;
    deferDiagnostic(*faultyTemplate, error, /*isNote=*/false);
    if (getNumErrors() == 0) {
      engine.Reset(/*soft=*/true);
      engine.setLastDiagnosticIgnored(false);
    }
    return true;
  }

  StringRef groupOf(const Diagnostic &warning) const {
    return engine.getDiagnosticIDs()->getWarningOptionForDiag(warning.getID());
  }

  bool isUnwanted(const Diagnostic &warning) const {
    return warning.getID() == overloadBySide || isForeignToGcc(groupOf(warning)) ||
           isLibraryBusiness(warning) || isIdleOnlyToClang(warning) ||
           (!compiler.getLangOpts().CUDAIsDevice && concernsDeviceCode(warning));
  }

  /// Clang blames the user for what a system header's template does with a deprecated name.
  bool isLibraryBusiness(const Diagnostic &warning) const {
    return groupOf(warning) == "deprecated-declarations" &&
           compiler.getSourceManager().isInSystemHeader(warning.getLocation());
  }

  /// nvcc leaves alone a variable that holds a call's result, or that only counts.
  static bool isIdleOnlyToClang(const Diagnostic &warning) {
    bool isSet = warning.getID() == diag::warn_unused_but_set_variable;
    if ((!isSet && warning.getID() != diag::warn_unused_variable) ||
        warning.getArgKind(0) != DiagnosticsEngine::ak_nameddecl)
      return false;
    const auto *variable = dyn_cast<VarDecl>(namedBy(warning, 0));
    const Expr *initializer = variable ? variable->getInit() : nullptr;
    return initializer && (isSet || initializer->HasSideEffects(variable->getASTContext()));
  }

  /// By -Wno-error=group, or by its nature.
  bool isExempt(const Diagnostic &warning) const {
    return groupOf(warning) == "#pragma-messages" ||
           llvm::is_contained(compiler.getDiagnosticOpts().Warnings,
                              "no-error=" + groupOf(warning).str());
  }

  bool concernsDeviceCode(const Diagnostic &warning) const {
    for (const DeclContext *context = compiler.hasSema() ? compiler.getSema().CurContext : nullptr;
         context; context = context->getParent())
      if (const auto *function = dyn_cast<FunctionDecl>(context);
          function && isForDeviceOnly(function))
        return true;
    // Clang has just left a function when it finds that the end can be reached.
    if (groupOf(warning) == "return-type" && compiler.hasSema())
      for (const Decl *declaration : compiler.getSema().CurContext->noload_decls())
        if (const FunctionDecl *function = declaration->getAsFunction();
            function && function->getEndLoc() == warning.getLocation())
          return isForDeviceOnly(function);
    // What is never used is reported at the end of the file.
    for (unsigned i = 0; i < warning.getNumArgs(); ++i)
      if (warning.getArgKind(i) == DiagnosticsEngine::ak_nameddecl &&
          groupOf(warning).starts_with("unused") && isForDeviceOnly(namedBy(warning, i)))
        return true;
    return false;
  }

  CompilerInstance &compiler;
  DiagnosticsEngine &engine;
  std::unique_ptr<DiagnosticConsumer> owned;
  DiagnosticConsumer &next;
  bool warningsAreErrors;
  bool wantsNotes = true;
  /// Where the last error was withheld, if it was.
  FunctionDecl *faultyTemplate = nullptr;
};

} // namespace

void filterDiagnostics(CompilerInstance &compiler) {
  compiler.getDiagnostics().setClient(new Filter(compiler), /*ShouldOwnClient=*/true);
  // After these errors Clang goes on with the meaning that nvcc gives the code: `int Box::get();`
  // inside Box, a call of a dependent base's method without `this->`, and an object passed to `...`.
  DiagnosticsEngine &engine = compiler.getDiagnostics();
  for (unsigned error : {diag::err_member_extra_qualification, diag::err_found_in_dependent_base,
                         diag::warn_cannot_pass_non_pod_arg_to_vararg})
    engine.setSeverity(error, diag::Severity::Ignored, {});
}

std::optional<unsigned> dialectWarning(DiagnosticsEngine &engine, SourceLocation location,
                                       StringRef format) {
  if (engine.isIgnored(overloadBySide, location))
    return std::nullopt;
  DiagnosticIDs &ids = *engine.getDiagnosticIDs();
  return ids.getCustomDiagID({diag::Severity::Warning, format.str(), DiagnosticIDs::CLASS_WARNING,
                              false, false, ids.getGroupForDiag(overloadBySide)});
}

} // namespace warpcc::dialect
