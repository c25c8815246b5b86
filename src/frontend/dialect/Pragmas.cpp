// nvcc's pragmas. They all concern warnings, so those in system headers need no attention.
#include "frontend/dialect/Steps.h"
#include "frontend/dialect/Warnings.h"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace warpcc::dialect {
namespace {

/// Defined from the pragma up to the next function, and then the name of that function's mark.
constexpr llvm::StringLiteral uncheckedCalls = "__warpcc_exec_check_disable";

class Pragma : public PragmaHandler {
public:
  using Action = std::function<void(Preprocessor &, SourceLocation, ArrayRef<std::string> words)>;

  Pragma(StringRef name, Action action) : PragmaHandler(name), action(std::move(action)) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer,
                    Token &token) override {
    SourceLocation location = token.getLocation();
    if (preprocessor.getSourceManager().isInSystemHeader(introducer.Loc))
      return;
    SmallVector<std::string> words;
    for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token))
      if (!token.isOneOf(tok::comma, tok::equal))
        words.push_back(preprocessor.getSpelling(token));
    action(preprocessor, location, words);
  }

private:
  Action action;
};

Pragma::Action setSeverity(diag::Severity severity) {
  return [severity](Preprocessor &preprocessor, SourceLocation from, ArrayRef<std::string> names) {
    DiagnosticsEngine &engine = preprocessor.getDiagnostics();
    SmallVector<diag::kind> warnings;
    for (const std::string &name : names)
      for (StringRef group : warningGroupsFor(name))
        if (severity != diag::Severity::Warning || isOnByDefault(group))
          engine.getDiagnosticIDs()->getDiagnosticsInGroup(diag::Flavor::WarningOrError, group,
                                                           warnings);
    for (diag::kind warning : warnings)
      engine.setSeverity(warning, severity, from);
  };
}

void pushOrPop(Preprocessor &preprocessor, SourceLocation location, ArrayRef<std::string> words) {
  if (llvm::is_contained(words, "push"))
    preprocessor.getDiagnostics().pushMappings(location);
  else if (llvm::is_contained(words, "pop"))
    preprocessor.getDiagnostics().popMappings(location);
}

void disableCallCheck(Preprocessor &preprocessor, SourceLocation location, ArrayRef<std::string>) {
  preprocessor.appendDefMacroDirective(preprocessor.getIdentifierInfo(uncheckedCalls),
                                       preprocessor.AllocateMacroInfo(location));
}

} // namespace

void handlePragmas(Preprocessor &preprocessor) {
  auto add = [&](StringRef name, Pragma::Action action) {
    preprocessor.AddPragmaHandler(new Pragma(name, std::move(action)));
  };
  add("nv_diag_suppress", setSeverity(diag::Severity::Ignored));
  add("nv_diag_default", setSeverity(diag::Severity::Warning));
  add("nv_diag_warning", setSeverity(diag::Severity::Warning));
  add("nv_diag_error", setSeverity(diag::Severity::Error));
  add("nv_diagnostic", pushOrPop);
  add("nv_exec_check_disable", disableCallCheck);
  add("hd_warning_disable", disableCallCheck);
}

void applyPendingPragma(Sema &sema, FunctionDecl &function) {
  Preprocessor &preprocessor = sema.getPreprocessor();
  IdentifierInfo *pending = preprocessor.getIdentifierInfo(uncheckedCalls);
  if (!preprocessor.isMacroDefined(pending))
    return;
  preprocessor.appendMacroDirective(pending, new (preprocessor.getPreprocessorAllocator())
                                                 UndefMacroDirective(function.getLocation()));
  function.addAttr(SwiftAttrAttr::Create(sema.getASTContext(), uncheckedCalls));
}

bool hasUncheckedCalls(const FunctionDecl &function) { return isMarked(function, uncheckedCalls); }

} // namespace warpcc::dialect
