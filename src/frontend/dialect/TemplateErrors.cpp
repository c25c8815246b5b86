// Clang checks what it can of a template as it reads it. nvcc checks a function template's body only
// when it is instantiated, so working libraries hold mistakes in templates that nobody uses:
//
//   template <class T> T phase(T x) { using ::arg; return arg(x); }     // Eigen 3.4; no such name
//
// Such an error is withheld from the user and from Clang's count, and is reported if the template is
// instantiated after all, outside a discarded `if constexpr` branch. It waits on the function as an attribute, so it survives in a cached header.
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Sema/ScopeInfo.h>

namespace warpcc::dialect {

constexpr StringRef errorMark = "withheld error: ", noteMark = "withheld note: ";

/// nvcc too rejects a name that it has never seen, and Clang's parser may lose its way after one.
static bool canWait(unsigned id) {
  return id > diag::DIAG_START_AST && id < diag::DIAG_START_ANALYSIS &&
         !llvm::is_contained<unsigned>(
             {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
              diag::err_unknown_typename, diag::err_unknown_typename_suggest},
             id);
}

FunctionDecl *templateAtFault(Sema &sema, const Diagnostic &error) {
  if (!canWait(error.getID()) || !sema.CodeSynthesisContexts.empty() || !sema.getCurFunction() ||
      sema.getCurFunction()->CompoundScopes.empty())
    return nullptr;
  FunctionDecl *outermost = nullptr;
  for (DeclContext *context = sema.CurContext; context; context = context->getLexicalParent())
    if (auto *function = dyn_cast<FunctionDecl>(context))
      outermost = function;
  return outermost && outermost->isDependentContext() && !isLambdaCallOperator(outermost)
             ? outermost
             : nullptr;
}

void deferDiagnostic(FunctionDecl &pattern, const Diagnostic &diagnostic, bool isNote) {
  SmallString<128> mark(isNote ? noteMark : errorMark);
  diagnostic.FormatDiagnostic(mark);
  pattern.addAttr(SwiftAttrAttr::Create(pattern.getASTContext(), mark, diagnostic.getLocation()));
}

/// Is `place` in a branch of an `if constexpr` that is discarded, or in a pattern may yet be?
static bool mayBeDiscarded(ASTContext &context, const Stmt *code, SourceLocation place,
                           bool isInstance) {
  if (!code)
    return false;
  if (const auto *choice = dyn_cast<IfStmt>(code); choice && choice->isConstexpr()) {
    std::optional<const Stmt *> taken = choice->getNondiscardedCase(context);
    for (const Stmt *branch : {choice->getThen(), choice->getElse()})
      if (branch && (taken ? branch != *taken : !isInstance) &&
          context.getSourceManager().isPointWithin(place, branch->getBeginLoc(),
                                                   branch->getEndLoc()))
        return true;
  }
  return any_of(code->children(),
                [&](const Stmt *part) { return mayBeDiscarded(context, part, place, isInstance); });
}

/// Reports the errors that `body`, the pattern's or an instance's, is sure to hold; with no body, all.
static bool reportWithheld(Sema &sema, const FunctionDecl &pattern, const Stmt *body) {
  DiagnosticsEngine &engine = sema.getDiagnostics();
  bool found = false, wantsNotes = false;
  for (const auto *mark : pattern.specific_attrs<SwiftAttrAttr>())
    if (StringRef text = mark->getAttribute(); text.consume_front(errorMark)) {
      wantsNotes =
          !mayBeDiscarded(sema.Context, body, mark->getLocation(), body != pattern.getBody());
      if (!wantsNotes)
        continue;
      sema.Diag(mark->getLocation(), engine.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
          << text;
      found = true;
    } else if (wantsNotes && text.consume_front(noteMark)) {
      engine.Report(mark->getLocation(), engine.getCustomDiagID(DiagnosticsEngine::Note, "%0"))
          << text;
    }
  return found;
}

StmtResult instantiateBody(Sema &sema, Stmt *body,
                           const MultiLevelTemplateArgumentList &arguments) {
  const auto *function = dyn_cast<FunctionDecl>(sema.CurContext);
  const FunctionDecl *pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
  if (!pattern || pattern->getBody() != body)
    return instantiateUnlessStub(sema, body, arguments);
  if (reportWithheld(sema, *pattern, body))
    return StmtError();
  StmtResult instance = instantiateUnlessStub(sema, body, arguments);
  // The device side answers for a kernel.
  if (function->hasAttr<CUDAGlobalAttr>() && !sema.getLangOpts().CUDAIsDevice &&
      instance.isUsable())
    return instance;
  return reportWithheld(sema, *pattern, instance.get()) ? StmtError() : instance;
}

/// Clang drops calls of a function that it has given up on, in the belief that it has complained.
Decl *finishFunction(Sema &sema, Decl *declaration, Stmt *body, bool isInstantiation,
                     bool keepsScope) {
  Decl *finished = stock::finishFunction(sema, declaration, body, isInstantiation, keepsScope);
  if (const FunctionDecl *function = finished ? finished->getAsFunction() : nullptr;
      function && !isInstantiation && (function->isInvalidDecl() || !body))
    reportWithheld(sema, *function, nullptr);
  return finished;
}

} // namespace warpcc::dialect
