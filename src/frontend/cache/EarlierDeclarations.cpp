// A module was parsed with nothing of the user's ahead of it; its text would not have been.
//
//   void swap(Mine &, Mine &);     // joins the overloads that a template in the header will call
//   #include <header>
//
// A global declaration can matter only if the header declares its name too, or looks for it and
// gets as far as the global namespace. The entry lists those names. A declaration inside a
// library's namespace is taken to matter always, and so is a using-directive for one, except for
// `std`, which the libraries are written to follow. One for the source's own namespace makes its
// members global. An overload of one of CUDA's functions matters only if it could be chosen.
#include "frontend/cache/EarlierDeclarations.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>

#include <algorithm>

using namespace clang;

namespace warpcc::cache {
namespace {

/// Argument-dependent lookup finds such an operator wherever it is declared.
bool isOperatorOfGlobalType(const NamedDecl &declaration) {
  const FunctionDecl *function = declaration.getAsFunction();
  return function && function->isOverloadedOperator() &&
         function->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         llvm::any_of(function->parameters(), [](const ParmVarDecl *parameter) {
           const TagDecl *type = parameter->getType().getNonReferenceType()->getAsTagDecl();
           return type && type->getDeclContext()->getRedeclContext()->isTranslationUnit();
         });
}

class Walk {
public:
  Walk(ASTContext &context, const Configuration &configuration, const Catalog &catalog,
       ArrayRef<const Entry *> imports, FunctionUses &sourceUses)
      : context(context), sources(context.getSourceManager()), configuration(configuration),
        catalog(catalog), imports(imports), prelude(imports.empty() ? "" : imports.front()->name),
        sourceUses(sourceUses) {}

  void visitAll(const DeclContext &scope) {
    for (const Decl *declaration : scope.noload_decls())
      if (!imports.empty() && !declaration->isFromASTFile())
        visit(*declaration);
  }

  void checkRest() {
    while (!imports.empty())
      check(*imports.consume_front());
  }

  std::vector<DeclarationConflict> conflicts;

private:
  bool isSystems(const Decl &declaration) const {
    SourceLocation place = sources.getExpansionLoc(declaration.getLocation());
    return declaration.isFromASTFile() || place.isInvalid() ||
           (sources.isInSystemHeader(place) &&
            llvm::any_of(configuration.directories, [&](StringRef directory) {
              return sources.getFilename(place).starts_with(directory);
            }));
  }

  bool isInLibraryNamespace(const Decl &declaration) const {
    const auto *space = dyn_cast<NamespaceDecl>(&declaration);
    if (!space)
      space = dyn_cast<NamespaceDecl>(declaration.getDeclContext()->getEnclosingNamespaceContext());
    return space && !space->isAnonymousNamespace() && isSystems(*space->getFirstDecl());
  }

  /// Any lookup that would have found such a function has found the prelude's, so it was noted.
  bool overloadsPrelude(const NamedDecl &declaration) const {
    const auto *function = dyn_cast<FunctionDecl>(&declaration);
    return function && function->getIdentifier() && !function->isVariadic() &&
           !function->isExternC() && !function->getPrimaryTemplate() &&
           function->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
           llvm::none_of(function->redecls(), std::mem_fn(&Decl::isFromASTFile)) &&
           llvm::any_of(context.getTranslationUnitDecl()->lookup(function->getDeclName()),
                        [&](const NamedDecl *other) {
                          const Module *owner =
                              other->getCanonicalDecl()->getImportedOwningModule();
                          return other->getAsFunction() && !other->isImplicit() && owner &&
                                 owner->Name == prelude;
                        });
  }

  void follow(const NamespaceDecl &space) {
    if (space.isStdNamespace() || !followed.insert(space.getFirstDecl()).second)
      return;
    for (const NamespaceDecl *part : space.redecls())
      if (isSystems(*part))
        intruder = "using namespace " + space.getNameAsString();
      else
        visitAll(*part);
  }

  void visit(const Decl &declaration) {
    if (isa<ImportDecl>(declaration))
      return check(*imports.consume_front());
    if (const auto *block = dyn_cast<LinkageSpecDecl>(&declaration))
      return visitAll(*block);
    const auto *named = dyn_cast<NamedDecl>(&declaration);
    if (!named || named->isImplicit() || isSystems(*named))
      return;

    if (const auto *directive = dyn_cast<UsingDirectiveDecl>(named))
      return follow(*directive->getNominatedNamespace());
    if (isInLibraryNamespace(*named))
      intruder = named->getQualifiedNameAsString();
    else if (overloadsPrelude(*named))
      overloads.push_back(cast<FunctionDecl>(named));
    else if (!named->isCXXClassMember() && !isOperatorOfGlobalType(*named))
      names.insert(named->getNameAsString());

    const auto *space = dyn_cast<NamespaceDecl>(named);
    const auto *enumeration = dyn_cast<EnumDecl>(named);
    if ((space && (space->isInline() || space->isAnonymousNamespace())) ||
        (enumeration && !enumeration->isScoped()))
      visitAll(*cast<DeclContext>(named));
  }

  /// The entry's templates are instantiated, and its using-declarations followed, in this parse.
  bool sourceMayChoose(const FunctionDecl &overload) {
    if (!sourceShapes) {
      sourceUses.addOthers(context);
      sourceShapes = sourceUses.shapes();
    }
    return mayChoose(*sourceShapes, overload);
  }

  StringRef findConflict(const Entry &entry) {
    auto isSought = [&](StringRef name) {
      return !name.empty() && std::ranges::binary_search(entry.globalNames, hashOf(name));
    };
    for (StringRef name : names.keys())
      if (isSought(name))
        return name;
    for (const FunctionDecl *overload : overloads)
      if (isSought(overload->getName()) &&
          (mayChoose(entry.functionUses, *overload) || sourceMayChoose(*overload)))
        return overload->getName();
    return "";
  }

  void check(const Entry &import) {
    std::string cause = intruder;
    for (const Entry *entry : catalog.closureOf(import))
      if (checked.insert(entry).second)
        if (StringRef name = findConflict(*entry); !name.empty())
          cause = name;
    if (!cause.empty())
      conflicts.push_back({import.header.str(), cause});
  }

  ASTContext &context;
  const SourceManager &sources;
  const Configuration &configuration;
  const Catalog &catalog;
  /// Those that are still ahead.
  ArrayRef<const Entry *> imports;
  StringRef prelude;
  FunctionUses &sourceUses;
  std::optional<std::vector<uint64_t>> sourceShapes;
  llvm::SmallPtrSet<const Entry *, 16> checked;
  llvm::SmallPtrSet<const NamespaceDecl *, 4> followed;
  std::vector<const FunctionDecl *> overloads;
  llvm::StringSet<> names;
  std::string intruder;
};

} // namespace

std::vector<DeclarationConflict> findDeclarationConflicts(ASTContext &context,
                                                          const Configuration &configuration,
                                                          const Catalog &catalog,
                                                          ArrayRef<const Entry *> imports,
                                                          FunctionUses &sourceUses) {
  Walk walk(context, configuration, catalog, imports, sourceUses);
  walk.visitAll(*context.getTranslationUnitDecl());
  walk.checkRest();
  return std::move(walk.conflicts);
}

} // namespace warpcc::cache
