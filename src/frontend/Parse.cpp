#include "frontend/Parse.h"

#include "frontend/dialect/Dialect.h"
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/SaveAndRestore.h>

namespace warpcc {
namespace {

/// The innermost: a source's parse may stop for that of a header.
thread_local const Parse *running = nullptr;

class ParseAction : public clang::ASTFrontendAction {
public:
  explicit ParseAction(const Parse &parse) : parse(parse) {}

private:
  clang::TranslationUnitKind getTranslationUnitKind() override { return parse.kind; }

  void call(const Parse::Hook &hook) {
    if (hook)
      hook(getCompilerInstance());
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    dialect::prepareParse(compiler);
    call(parse.prepare);
    return parse.makeConsumer ? parse.makeConsumer(compiler)
                              : std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    call(parse.before);
    if (!parse.directivesOnly)
      return ASTFrontendAction::ExecuteAction();
    clang::Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
    preprocessor.SetMacroExpansionOnlyInDirectives();
    preprocessor.EnterMainSourceFile();
    preprocessor.LexTokensUntilEOF();
  }

  void EndSourceFileAction() override { call(parse.after); }

  const Parse &parse;
};

} // namespace

clang::ExprResult dialect::buildCall(Sema &sema, Scope *scope, Expr *callee, SourceLocation open,
                                     MultiExprArg arguments, SourceLocation close, Expr *launch) {
  if (running && running->onCall)
    running->onCall(sema.Context, *callee, arguments);
  return finishCall(sema, stock::buildCall(sema, scope, callee, open, arguments, close, launch));
}

clang::CompilerInstance &getRunningCompiler() { return *running->compiler; }

void Parse::addFile(llvm::StringRef path, std::unique_ptr<llvm::MemoryBuffer> contents) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  memory->addFile(path, /*ModificationTime=*/0, std::move(contents));
  auto overlay = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(files);
  overlay->pushOverlay(memory);
  files = overlay;
}

void Parse::createCompiler(clang::DiagnosticConsumer &diagnostics) {
  // Otherwise each side ends by printing its own count of errors.
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getCodeGenOpts().DisableFree = false;
  compiler = std::make_unique<clang::CompilerInstance>(invocation);
  compiler->createVirtualFileSystem(files, &diagnostics);
  compiler->createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
}

void Parse::run(clang::DiagnosticConsumer &diagnostics) {
  createCompiler(diagnostics);
  llvm::SaveAndRestore<const Parse *> inner(running, this);
  ParseAction action(*this);
  compiler->ExecuteAction(action);
}

bool Parse::runOrRecover(clang::DiagnosticConsumer &diagnostics) {
  llvm::SaveAndRestore outer(running);
  llvm::CrashRecoveryContext::Enable();
  if (llvm::CrashRecoveryContext().RunSafely([&] { run(diagnostics); }))
    return true;
  llvm::BuryPointer(std::move(compiler));
  return false;
}

} // namespace warpcc
