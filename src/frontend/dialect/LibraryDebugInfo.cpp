// Clang describes every using-declaration that it parses, with all the types that it names. For the
// hundreds in the system's headers that is most of a small source's debug information, and from a
// cached header it would be missing. So those at namespace scope are never described.
#include "frontend/dialect/Hooks.h"

namespace warpcc::dialect {

static bool isDescribed(const Decl &declaration) {
  return declaration.getDeclContext()->isFunctionOrMethod() ||
         !declaration.getASTContext().getSourceManager().isInSystemHeader(
             declaration.getLocation());
}

void describeUsing(CodeGen::CGDebugInfo &info, const UsingDecl &declaration) {
  if (isDescribed(declaration))
    stock::describeUsing(info, declaration);
}

void describeDirective(CodeGen::CGDebugInfo &info, const UsingDirectiveDecl &directive) {
  if (isDescribed(directive))
    stock::describeDirective(info, directive);
}

void *describeAlias(CodeGen::CGDebugInfo &info, const NamespaceAliasDecl &alias) {
  return isDescribed(alias) ? stock::describeAlias(info, alias) : nullptr;
}

} // namespace warpcc::dialect
