// In `Scale<T>::up<2>(x)` the standard reads the second `<` as a comparison, unless `template`
// precedes `up`. nvcc looks `up` up in Scale's primary template, and needs no keyword if it finds a
// template there.
#include "frontend/dialect/Hooks.h"

#include <clang/AST/DeclTemplate.h>

namespace warpcc::dialect {

static bool primaryHasTemplate(const CXXScopeSpec &scope, const IdentifierInfo *name) {
  if (!scope.isValid() || scope.getScopeRep().getKind() != NestedNameSpecifier::Kind::Type)
    return false;
  const auto *instance = scope.getScopeRep()
                             .getAsType()
                             ->getCanonicalTypeInternal()
                             ->getAs<TemplateSpecializationType>();
  const auto *primary = dyn_cast_or_null<ClassTemplateDecl>(
      instance ? instance->getTemplateName().getAsTemplateDecl() : nullptr);
  const CXXRecordDecl *members = primary ? primary->getTemplatedDecl()->getDefinition() : nullptr;
  return members && members->lookup(name).find_first<FunctionTemplateDecl>();
}

TemplateNameKind classifyName(Sema &sema, Scope *parserScope, CXXScopeSpec &scope, bool hasKeyword,
                              const UnqualifiedId &name, ParsedType object, bool entersContext,
                              Sema::TemplateTy &result, bool &isUnknownMember, bool isGuess) {
  TemplateNameKind kind = stock::classifyName(sema, parserScope, scope, hasKeyword, name, object,
                                              entersContext, result, isUnknownMember, isGuess);
  if (kind != TNK_Non_template || !isUnknownMember ||
      name.getKind() != UnqualifiedIdKind::IK_Identifier ||
      !primaryHasTemplate(scope, name.Identifier))
    return kind;
  isUnknownMember = false;
  return sema.ActOnTemplateName(parserScope, scope, {}, name, object, entersContext, result);
}

} // namespace warpcc::dialect
