#pragma once

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <functional>

namespace warpcc {

/// One run of Clang's parser. Sources and cached headers both go through here, so they are read in
/// the same dialect.
struct Parse {
  using Hook = std::function<void(clang::CompilerInstance &)>;

  std::shared_ptr<clang::CompilerInvocation> invocation;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files;
  clang::TranslationUnitKind kind = clang::TU_Complete;
  /// Runs the preprocessor's directives, and parses nothing.
  bool directivesOnly = false;

  /// The hooks, in the order of their calls. Any may be empty. This one precedes all reading.
  Hook prepare;
  std::function<std::unique_ptr<clang::ASTConsumer>(clang::CompilerInstance &)> makeConsumer;
  /// Before the first token, and after the last, while the AST lives.
  Hook before, after;
  /// Hears of each call that is parsed or instantiated, before Clang resolves it.
  std::function<void(clang::ASTContext &, const clang::Expr &callee, llvm::ArrayRef<clang::Expr *>)>
      onCall;

  std::unique_ptr<clang::CompilerInstance> compiler;

  /// Adds a file that only this parse sees.
  void addFile(llvm::StringRef path, std::unique_ptr<llvm::MemoryBuffer> contents);

  /// Makes `compiler`, for an action of the caller's own.
  void createCompiler(clang::DiagnosticConsumer &diagnostics);

  void run(clang::DiagnosticConsumer &diagnostics);

  /// The same, but if Clang crashes it returns false and abandons `compiler`.
  bool runOrRecover(clang::DiagnosticConsumer &diagnostics);
};

/// The compiler of this thread's innermost parse.
clang::CompilerInstance &getRunningCompiler();

} // namespace warpcc
