#include "frontend/cache/FunctionUses.h"

#include "frontend/cache/Entry.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>

#include <algorithm>

using namespace clang;

namespace warpcc::cache {
namespace {

uint64_t shapeOfOtherUse(const IdentifierInfo &name) { return hashOf(name.getName()); }

uint64_t shapeOfCall(const IdentifierInfo &name, size_t arguments, bool hasObject) {
  return shapeOfOtherUse(name) + 1 + 2 * arguments + (hasObject ? 1 : 0);
}

bool isGlobal(const Decl &declaration) {
  return declaration.getDeclContext()->getRedeclContext()->isTranslationUnit();
}

/// Nothing for an expression that is not the plain name of a function.
const IdentifierInfo *functionNamedBy(const Expr &expression) {
  if (const auto *set = dyn_cast<UnresolvedLookupExpr>(&expression))
    return set->getName().getAsIdentifierInfo();
  const auto *single = dyn_cast<DeclRefExpr>(&expression);
  return single && isa<FunctionDecl>(single->getDecl()) ? single->getDecl()->getIdentifier()
                                                        : nullptr;
}

class OtherUses : public ConstDynamicRecursiveASTVisitor {
public:
  llvm::function_ref<void(const Expr &)> onMention;
  llvm::function_ref<void(const IdentifierInfo &)> onDeclaration;

private:
  bool VisitCallExpr(const CallExpr *call) override {
    const Expr *callee = call->getCallee()->IgnoreParenImpCasts();
    // In a template's signature, one function is mangled otherwise than a set of them.
    const auto *single = dyn_cast<DeclRefExpr>(callee);
    if (!single || !call->isInstantiationDependent() || single->isNonOdrUse() != NOUR_Unevaluated)
      callees.insert(callee);
    return true;
  }

  bool VisitExpr(const Expr *expression) override {
    if (!callees.erase(expression) && functionNamedBy(*expression))
      onMention(*expression);
    return true;
  }

  bool VisitNamedDecl(const NamedDecl *named) override {
    if (named->getIdentifier() && !isa<ParmVarDecl>(named) && !named->isTemplateParameter() &&
        isGlobal(*named))
      onDeclaration(*named->getIdentifier());
    return true;
  }

  llvm::SmallPtrSet<const Expr *, 16> callees;
};

} // namespace

bool FunctionUses::counts(ASTContext &context, const Expr &name) const {
  SmallVector<const NamedDecl *, 32> found;
  const auto *set = dyn_cast<UnresolvedLookupExpr>(&name);
  if (set)
    llvm::append_range(found, set->decls());
  else
    found.push_back(cast<DeclRefExpr>(name).getFoundDecl());
  llvm::erase_if(found, [](const NamedDecl *one) { return !isGlobal(*one->getUnderlyingDecl()); });
  if (scope == Scope::All)
    return !found.empty() || (set && set->requiresADL());
  // The source's own lookups go as they would after the text, unless a module brought the name in.
  return !found.empty() &&
         llvm::all_of(
             found,
             [](const NamedDecl *one) { return one->getUnderlyingDecl()->isFromASTFile(); }) &&
         (context.getSourceManager().isLoadedSourceLocation(name.getExprLoc()) ||
          llvm::any_of(found, llvm::IsaPred<UsingShadowDecl>));
}

void FunctionUses::addCall(ASTContext &context, const Expr &callee, ArrayRef<Expr *> arguments) {
  // As in `(&min)(a, b)`, which resolves like a call.
  const Expr *name = callee.IgnoreParens();
  if (const auto *address = dyn_cast<UnaryOperator>(name))
    name = address->getSubExpr()->IgnoreParens();
  const IdentifierInfo *word = functionNamedBy(*name);
  // A dependent call comes by again when it is instantiated.
  if (!word || Expr::hasAnyTypeDependentArguments(arguments) || !counts(context, *name))
    return;
  bool hasObject = llvm::any_of(arguments, [](const Expr *argument) {
    return isa<InitListExpr>(argument) || argument->getType()->isRecordType();
  });
  seen.insert(shapeOfCall(*word, arguments.size(), hasObject));
}

void FunctionUses::addOthers(ASTContext &context) {
  auto onMention = [&](const Expr &name) {
    if (counts(context, name))
      seen.insert(shapeOfOtherUse(*functionNamedBy(name)));
  };
  auto onDeclaration = [&](const IdentifierInfo &name) {
    if (scope == Scope::All)
      seen.insert(shapeOfOtherUse(name));
  };
  OtherUses visitor;
  visitor.onMention = onMention;
  visitor.onDeclaration = onDeclaration;
  for (const Decl *declaration : context.getTranslationUnitDecl()->noload_decls())
    if (!declaration->isFromASTFile())
      visitor.TraverseDecl(declaration);
}

std::vector<uint64_t> FunctionUses::shapes() const { return sorted(seen); }

bool mayChoose(ArrayRef<uint64_t> shapes, const FunctionDecl &overload) {
  const IdentifierInfo &name = *overload.getIdentifier();
  unsigned required = overload.getMostRecentDecl()->getMinRequiredArguments();
  // Only an object or a list in braces converts to an aggregate.
  bool needsObject =
      llvm::any_of(overload.parameters().take_front(required), [](const ParmVarDecl *parameter) {
        const CXXRecordDecl *type =
            parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
        return type && type->hasDefinition() && type->isAggregate() &&
               !type->hasUserDeclaredConstructor();
      });
  auto has = [&](uint64_t shape) { return std::ranges::binary_search(shapes, shape); };
  for (unsigned count = required; count <= overload.getNumParams(); ++count)
    if (has(shapeOfCall(name, count, true)) ||
        (!needsObject && has(shapeOfCall(name, count, false))))
      return true;
  return has(shapeOfOtherUse(name));
}

} // namespace warpcc::cache
