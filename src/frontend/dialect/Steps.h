// What the files of this directory offer to one another.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Sema/Sema.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace clang {
class CompilerInstance;
}

namespace warpcc::dialect {

/// Mends launches, `asm` statements and `#pragma unroll` on their way to the parser.
void repairTokens(clang::Preprocessor &preprocessor);

void handlePragmas(clang::Preprocessor &preprocessor);

/// Exempts `function` from the check of its calls if `#pragma nv_exec_check_disable` precedes it.
void applyPendingPragma(clang::Sema &sema, clang::FunctionDecl &function);
bool hasUncheckedCalls(const clang::FunctionDecl &function);

/// Drops the warnings that a build with nvcc would not see, and rewords some errors.
void filterDiagnostics(clang::CompilerInstance &compiler);

/// A better message for an error, if its cause is known.
std::optional<std::string> adviceFor(const clang::Diagnostic &error);

/// The function template whose body `error` is in, if the error can wait for an instantiation.
clang::FunctionDecl *templateAtFault(clang::Sema &sema, const clang::Diagnostic &error);
void deferDiagnostic(clang::FunctionDecl &pattern, const clang::Diagnostic &diagnostic,
                     bool isNote);

/// Instantiates a statement, or on the host leaves a kernel's body empty.
clang::StmtResult instantiateUnlessStub(clang::Sema &sema, clang::Stmt *body,
                                        const clang::MultiLevelTemplateArgumentList &arguments);

/// The ID of a warning of our own, or nothing where -Wnvcc-compat is off.
std::optional<unsigned> dialectWarning(clang::DiagnosticsEngine &engine,
                                       clang::SourceLocation location, llvm::StringRef format);

/// Makes a cast of a pointer or a reference claim the alignment of its new type.
clang::ExprResult trustAlignment(clang::Sema &sema, clang::ExprResult built);

/// Gives a call that Clang has built the meaning that it has under nvcc.
clang::ExprResult finishCall(clang::Sema &sema, clang::ExprResult built);

/// Reports a host function's call of a device function that it may only name, and returns false.
bool checkCallFromHost(clang::Sema &sema, const clang::CallExpr &call, clang::FunctionDecl &callee);

void warnOfLongDoubleArguments(clang::Sema &sema, const clang::FunctionDecl &kernel);

/// We mark declarations with `swift_attr`: a string that passes to redeclarations and
/// instantiations, and has no effect on C++.
inline bool isMarked(const clang::Decl &declaration, llvm::StringRef mark) {
  return any_of(declaration.getMostRecentDecl()->specific_attrs<clang::SwiftAttrAttr>(),
                [&](const clang::SwiftAttrAttr *found) { return found->getAttribute() == mark; });
}

/// Clang's own attribute for managed variables would bring in HIP's code generation.
constexpr llvm::StringLiteral managedMark = "__managed__";

/// One side's IR, with the way back to its declarations.
struct GeneratedModule {
  clang::CompilerInstance &compiler;
  clang::Sema &sema;
  clang::CodeGenerator &generator;
  llvm::Module &module;

  template <class Declaration> const Declaration *sourceOf(const llvm::GlobalValue &value) const {
    return llvm::dyn_cast_or_null<Declaration>(generator.GetDeclForMangledName(value.getName()));
  }
};

inline bool isRegistration(const llvm::User *user) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(user);
  return call && call->getCalledOperand()->getName() == "__cudaRegisterVar";
}

/// An `extern __shared__` array with no length names the start of the launch's shared memory. As
/// under nvcc, a variable that has a size gets memory of its own.
void shapeDynamicSharedMemory(const GeneratedModule &device);

/// Only what is declared `__constant__` lives in constant memory.
void moveConstantsToGlobalMemory(const GeneratedModule &device);

/// Constructors of global objects may launch kernels.
void registerModuleFirst(const GeneratedModule &host);

/// The host may read a `const` device variable, and gets its initial value.
void initializeConstantShadows(const GeneratedModule &host);

void markManagedVariables(const GeneratedModule &device);
void redirectManagedVariables(const GeneratedModule &host);

/// Whether this is the host side, and the program's other objects come from GCC.
bool isHostCodeForGcc(clang::CompilerInstance &compiler);

void passKernelArgumentsByValue(const GeneratedModule &device);
void removeUnsafeAssumptions(const GeneratedModule &generated);

/// After this, `sourceOf` no longer finds the renamed functions.
void mangleAsGcc(const GeneratedModule &host);

/// Gives each function of the other side a body that stops the program.
void defineWrongSideFunctions(const GeneratedModule &generated);

} // namespace warpcc::dialect
