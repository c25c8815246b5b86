// The device side parses host code too, so it can see what launches pass without waiting for the
// host's thread. The result is only a hint, which the guard checks at each launch.
//
// Headers are left out: the cache may have served them, and output must not depend on that.
#include "frontend/LaunchConstants.h"

#include "support/LaunchHints.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>

using namespace clang;

namespace warpcc {
namespace {

class LaunchFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit LaunchFinder(ASTContext &context) : context(context) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *declaration) override {
    const SourceManager &sources = context.getSourceManager();
    return !declaration || declaration->hasAttr<CUDAGlobalAttr>() ||
           !sources.isWrittenInMainFile(sources.getExpansionLoc(declaration->getLocation())) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitCUDAKernelCallExpr(const CUDAKernelCallExpr *launch) override {
    if (const FunctionDecl *kernel = launch->getDirectCallee();
        kernel && !launch->isInstantiationDependent() && !kernel->isTemplated())
      launches[kernel->getCanonicalDecl()].push_back(launch);
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *use) override {
    ++usesBesideReads[use->getDecl()];
    return true;
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *cast) override {
    if (const auto *use = dyn_cast<DeclRefExpr>(cast->getSubExpr()->IgnoreParens());
        use && (cast->getCastKind() == CK_LValueToRValue || isDim3Copy(*cast)))
      --usesBesideReads[use->getDecl()];
    return true;
  }

  /// A local that is only ever read counts as its initial value.
  std::optional<int64_t> valueOf(const Expr *expression) const {
    for (llvm::SmallPtrSet<const Expr *, 4> seen;
         expression && !expression->isValueDependent() && seen.insert(expression).second;) {
      if (Expr::EvalResult result; expression->EvaluateAsInt(result, context))
        return result.Val.getInt().tryExtValue();
      expression = findFixedInitializer(*expression);
    }
    return std::nullopt;
  }

  /// The product of the components of a `dim3`.
  std::optional<int64_t> computeVolume(const Expr *expression) const {
    for (llvm::SmallPtrSet<const Expr *, 4> seen; expression && seen.insert(expression).second;) {
      const auto *construction = dyn_cast<CXXConstructExpr>(expression->IgnoreCasts());
      if (!construction) {
        expression = findFixedInitializer(*expression);
      } else if (construction->getNumArgs() == 1) {
        expression = construction->getArg(0);
      } else {
        int64_t volume = 1;
        for (const Expr *component : construction->arguments())
          volume *= std::clamp<int64_t>(valueOf(component).value_or(0), 0, INT16_MAX);
        return volume ? std::optional(volume) : std::nullopt;
      }
    }
    return std::nullopt;
  }

  llvm::MapVector<const FunctionDecl *, SmallVector<const CUDAKernelCallExpr *>> launches;

private:
  static bool isDim3Copy(const ImplicitCastExpr &cast) {
    const RecordDecl *record = cast.getType()->getAsRecordDecl();
    return record && record->getName() == "dim3" && cast.getType().isConstQualified();
  }

  const Expr *findFixedInitializer(const Expr &expression) const {
    const auto *use = dyn_cast<DeclRefExpr>(expression.IgnoreParenImpCasts());
    const auto *local = use ? dyn_cast<VarDecl>(use->getDecl()) : nullptr;
    bool isFixed = local && local->isLocalVarDecl() && !usesBesideReads.lookup(local);
    return isFixed ? local->getInit() : nullptr;
  }

  ASTContext &context;
  llvm::DenseMap<const Decl *, int> usesBesideReads;
};

} // namespace

void noteLaunchConstants(ASTContext &context, CodeGenerator &generator) {
  LaunchFinder finder(context);
  for (const Decl *declaration : context.getTranslationUnitDecl()->noload_decls())
    finder.TraverseDecl(declaration);
  for (const auto &[declaration, launches] : finder.launches) {
    llvm::Function *kernel = generator.GetModule()->getFunction(
        generator.GetMangledName(GlobalDecl(declaration, KernelReferenceKind::Kernel)));
    if (!kernel || kernel->arg_size() != declaration->getNumParams())
      continue;
    auto findCommonValue = [&](auto evaluate) {
      std::optional<int64_t> value = evaluate(launches.front());
      bool isCommon = llvm::all_of(launches, [&](auto *other) { return evaluate(other) == value; });
      return isCommon ? value : std::nullopt;
    };
    if (std::optional<int64_t> threadCount = findCommonValue([&](const CUDAKernelCallExpr *launch) {
          return finder.computeVolume(launch->getConfig()->getArg(1));
        }))
      kernel->addFnAttr(blockThreadsAttribute, std::to_string(*threadCount));
    for (llvm::Argument &parameter : kernel->args()) {
      auto passedBy = [&](const CUDAKernelCallExpr *launch) {
        return finder.valueOf(launch->getArg(parameter.getArgNo()));
      };
      if (std::optional<int64_t> value =
              parameter.getType()->isIntegerTy() ? findCommonValue(passedBy) : std::nullopt)
        parameter.addAttr(llvm::Attribute::get(kernel->getContext(), launchedWithAttribute,
                                               std::to_string(*value)));
    }
  }
}

} // namespace warpcc
