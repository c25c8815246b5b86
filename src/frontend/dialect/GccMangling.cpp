// A function template's symbol spells the expressions in its signature. Clang spells a qualified name
// there as it was written, and GCC spells what it refers to, so their objects would not link:
//
//                           Clang                          GCC
//   ns::Trait<T>::value     sr2ns5TraitIT_EE5value         srN2ns5TraitIT_EE5value
//   std::is_integral_v<T>   sr3stdE13is_integral_vIT_E     13is_integral_vIT_E
//
// Clang's mangler gives GCC's spelling if the class is behind a substituted template parameter and the
// namespace is absent. So the host's symbols are mangled again, with their signatures edited that way
// for the moment.
#include "frontend/dialect/Steps.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprConcepts.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/AST/Mangle.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace clang;

namespace warpcc::dialect {
namespace {

template <class Node> using QualifierField = NestedNameSpecifierLoc Node::*;
template <class Node> QualifierField<Node> qualifierField;

/// The qualifiers have no setters, but an explicit instantiation may name a private member.
template <class Node, QualifierField<Node> Field> struct QualifierAccess {
  static inline const bool isInitialized = (qualifierField<Node> = Field, true);
};
template struct QualifierAccess<DependentScopeDeclRefExpr,
                                &DependentScopeDeclRefExpr::QualifierLoc>;
template struct QualifierAccess<OverloadExpr, &OverloadExpr::QualifierLoc>;
template struct QualifierAccess<ConceptReference, &ConceptReference::NestedNameSpec>;

/// Edits a template's signature, until it is destroyed.
class SignatureEditor : public DynamicRecursiveASTVisitor {
public:
  explicit SignatureEditor(FunctionTemplateDecl &pattern) : pattern(pattern) {
    for (NamedDecl *parameter : *pattern.getTemplateParameters()) {
      TraverseDecl(parameter);
      if (auto *value = dyn_cast<NonTypeTemplateParmDecl>(parameter))
        hideDependentType(*value);
    }
    TraverseStmt(pattern.getTemplateParameters()->getRequiresClause());
    const FunctionDecl *function = pattern.getTemplatedDecl();
    TraverseStmt(const_cast<Expr *>(function->getTrailingRequiresClause().ConstraintExpr));
    TraverseType(function->getType());
  }

  ~SignatureEditor() override {
    for (auto [qualifier, original] : originals)
      *qualifier = original;
    for (auto [parameter, type] : originalTypes)
      parameter->setType(type);
  }

  bool hasEdits() const { return !originals.empty() || !originalTypes.empty(); }

private:
  /// The mangler reads canonical types, whose expressions may come from other declarations.
  bool VisitType(Type *type) override {
    QualType canonical = type->getCanonicalTypeInternal();
    return !type->isInstantiationDependentType() ||
           !visitedTypes.insert(canonical.getTypePtr()).second || TraverseType(canonical);
  }

  bool VisitDependentScopeDeclRefExpr(DependentScopeDeclRefExpr *name) override {
    TraverseNestedNameSpecifierLoc(name->getQualifierLoc());
    spellAsGcc((*name).*qualifierField<DependentScopeDeclRefExpr>);
    return true;
  }

  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *name) override {
    spellAsGcc((*name).*qualifierField<OverloadExpr>);
    return true;
  }

  bool VisitConceptSpecializationExpr(ConceptSpecializationExpr *name) override {
    spellAsGcc((*name->getConceptReference()).*qualifierField<ConceptReference>);
    return true;
  }

  /// Clang spells the type of a parameter such as `enable_if_t<...> = 0`. GCC spells only `auto`.
  void hideDependentType(NonTypeTemplateParmDecl &parameter) {
    QualType type = parameter.getType();
    if (!type->isInstantiationDependentType() || type->getContainedDeducedType())
      return;
    originalTypes.emplace_back(&parameter, type);
    parameter.setType(pattern.getASTContext().IntTy);
  }

  void spellAsGcc(NestedNameSpecifierLoc &qualifier) {
    if (!qualifier || !originals.try_emplace(&qualifier, qualifier).second)
      return;
    NestedNameSpecifier written = qualifier.getNestedNameSpecifier();
    if (written.getKind() != NestedNameSpecifier::Kind::Type) {
      qualifier = {};
      return;
    }
    ASTContext &context = pattern.getASTContext();
    QualType substituted = context.getSubstTemplateTypeParmType(
        written.getAsType()->getCanonicalTypeInternal(), &pattern, /*Index=*/0,
        /*PackIndex=*/std::nullopt, /*Final=*/true);
    NestedNameSpecifierLocBuilder builder;
    builder.MakeTrivial(context, NestedNameSpecifier(substituted.getTypePtr()),
                        qualifier.getSourceRange());
    qualifier = builder.getWithLocInContext(context);
  }

  FunctionTemplateDecl &pattern;
  llvm::SmallPtrSet<const Type *, 16> visitedTypes;
  llvm::SmallDenseMap<NestedNameSpecifierLoc *, NestedNameSpecifierLoc> originals;
  SmallVector<std::pair<NonTypeTemplateParmDecl *, QualType>> originalTypes;
};

std::string mangle(MangleContext &mangler, GlobalDecl declaration) {
  std::string symbol;
  llvm::raw_string_ostream out(symbol);
  mangler.mangleName(declaration, out);
  return symbol;
}

/// GCC's symbol for the function that Clang calls `symbol`.
std::string computeGccSymbol(MangleContext &mangler, const FunctionDecl &function,
                             StringRef symbol) {
  GlobalDecl declaration;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function)) {
    declaration = GlobalDecl(constructor, Ctor_Complete);
    if (mangle(mangler, declaration) != symbol)
      declaration = GlobalDecl(constructor, Ctor_Base);
  } else {
    declaration = GlobalDecl(&function);
  }
  if (mangle(mangler, declaration) != symbol)
    return symbol.str();
  SignatureEditor editor(*function.getPrimaryTemplate());
  return editor.hasEdits() ? mangle(mangler, declaration) : symbol.str();
}

void renameSymbol(llvm::GlobalValue &value, const std::string &symbol) {
  llvm::Module &module = *value.getParent();
  if (module.getNamedValue(symbol))
    return;
  auto *object = dyn_cast<llvm::GlobalObject>(&value);
  if (llvm::Comdat *group = object ? object->getComdat() : nullptr;
      group && group->getName() == value.getName())
    for (llvm::GlobalObject *member : to_vector(group->getUsers()))
      member->setComdat(module.getOrInsertComdat(symbol));
  value.setName(symbol);
  if (auto *function = dyn_cast<llvm::Function>(&value); function && function->getSubprogram())
    function->getSubprogram()->replaceLinkageName(llvm::MDString::get(module.getContext(), symbol));
}

} // namespace

void mangleAsGcc(const GeneratedModule &host) {
  if (!isHostCodeForGcc(host.compiler))
    return;
  std::unique_ptr<MangleContext> mangler(host.sema.Context.createMangleContext());
  // Each is the part of a symbol after `_Z`.
  SmallVector<std::pair<std::string, std::string>> renamedEncodings;
  for (llvm::GlobalValue &value : host.module.global_values()) {
    if (value.hasLocalLinkage() ||
        !(value.getName().contains("sr") || value.getName().contains("Tn")))
      continue;
    const auto *function = host.sourceOf<FunctionDecl>(value);
    // Each object has its own copy of a library's inline functions, under whichever name.
    if (!function || !function->getPrimaryTemplate() ||
        (value.hasLinkOnceLinkage() &&
         host.sema.getSourceManager().isInSystemHeader(function->getLocation())))
      continue;
    std::string symbol = computeGccSymbol(*mangler, *function, value.getName());
    if (symbol == value.getName())
      continue;
    renamedEncodings.emplace_back(value.getName().substr(2), symbol.substr(2));
    renameSymbol(value, symbol);
  }
  // A function's static variables and their guards follow it.
  for (llvm::GlobalVariable &variable : host.module.globals())
    for (StringRef prefix : {"_ZZ", "_ZGVZ"})
      if (StringRef rest = variable.getName(); rest.consume_front(prefix))
        if (const auto *match = find_if(
                renamedEncodings, [&](auto &entry) { return rest.starts_with(entry.first + "E"); });
            match != renamedEncodings.end())
          renameSymbol(variable, (prefix + match->second + rest.substr(match->first.size())).str());
}

} // namespace warpcc::dialect
