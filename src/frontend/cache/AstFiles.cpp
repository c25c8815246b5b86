#include "frontend/cache/AstFiles.h"

#include "frontend/dialect/Hooks.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/DeclContextInternals.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>

/// Once five modules add to a namespace, Clang decodes all their names into one table. A compile looks
/// up so few of them that asking each module is quicker.
void warpcc::dialect::mergeLookupTables(void *) {}

namespace warpcc::cache {
namespace {

using Emission = clang::Sema::FunctionEmissionStatus;

bool isEmitted(clang::Sema &sema, const clang::Decl *declaration) {
  const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
  return !function || sema.getEmissionStatus(function, /*Final=*/true) == Emission::Emitted;
}

/// Every reader loads all that is on these lists, which would be half of the file. What goes could
/// not have led to a diagnostic.
void shortenWorkLists(clang::Sema &sema) {
  sema.DeclsToCheckForDeferredDiags.remove_if(
      [&](clang::Decl *declaration) { return !isEmitted(sema, declaration); });
  auto &unused = sema.UnusedFileScopedDecls;
  auto isSilent = [&](const clang::Decl *declaration) {
    return sema.getDiagnostics().getSuppressSystemWarnings() &&
           sema.getSourceManager().isInSystemHeader(declaration->getLocation());
  };
  unused.erase(std::remove_if(unused.begin(nullptr, /*LocalOnly=*/true), unused.end(), isSilent),
               unused.end());
}

void findOnlyInDebugInfo(const clang::DeclContext &scope, std::vector<const clang::Decl *> &found) {
  const clang::SourceManager &sources = scope.getParentASTContext().getSourceManager();
  for (const clang::Decl *declaration : scope.noload_decls()) {
    const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(declaration);
    if (declaration->isFromASTFile())
      continue;
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
      findOnlyInDebugInfo(*llvm::cast<clang::DeclContext>(declaration), found);
    else if (instance
                 ? instance->getSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition
                 : llvm::isa<clang::BaseUsingDecl, clang::UsingDirectiveDecl,
                             clang::NamespaceAliasDecl>(declaration) &&
                       !sources.isInSystemHeader(declaration->getLocation()))
      found.push_back(declaration);
  }
}

clang::GlobalDeclID globalId(clang::ASTReader &reader, const Entry &entry, uint64_t id) {
  clang::serialization::ModuleFile &file =
      *reader.getModuleManager().lookupByFileName(virtualPath(entry.name, ".ast"));
  return reader.getGlobalDeclID(file, clang::LocalDeclID::get(reader, file, id));
}

class AstWriter : public clang::PCHGenerator {
public:
  AstWriter(clang::CompilerInstance &compiler, Entry &entry);
  void HandleTranslationUnit(clang::ASTContext &context) override;

private:
  clang::CompilerInstance &compiler;
  Entry &entry;
  std::vector<uint64_t> identifiers, globalNames, deferring, variables, externals, described;
};

/// A default argument of an imported template may first be instantiated in this module. Clang then
/// writes it without its outermost node, the one that says that it has temporaries, and importers
/// would destroy those late. So each gets a second such node to lose.
class DefaultArgumentKeeper : public clang::ASTConsumer, clang::ASTMutationListener {
  clang::ASTMutationListener *GetASTMutationListener() override { return this; }

  void DefaultArgumentInstantiated(const clang::ParmVarDecl *parameter) override {
    if (parameter->isFromASTFile())
      parameters.insert(const_cast<clang::ParmVarDecl *>(parameter));
  }

  void HandleTranslationUnit(clang::ASTContext &context) override {
    for (clang::ParmVarDecl *parameter : parameters)
      if (auto *value = llvm::dyn_cast_if_present<clang::ExprWithCleanups>(parameter->getInit()))
        parameter->setDefaultArg(
            clang::ExprWithCleanups::Create(context, value, value->cleanupsHaveSideEffects(), {}));
  }

  llvm::SetVector<clang::ParmVarDecl *> parameters;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> makeAstWriter(clang::CompilerInstance &compiler, Entry &entry) {
  std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
  consumers.push_back(std::make_unique<DefaultArgumentKeeper>());
  consumers.push_back(std::make_unique<AstWriter>(compiler, entry));
  return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
}

void forgetIdentifiersMet(clang::CompilerInstance &compiler) {
  clang::Preprocessor &preprocessor = compiler.getPreprocessor();
  preprocessor.setExternalSource(compiler.getASTReader().get());
  // The preprocessor brings an identifier up to date when it meets it.
  for (const auto &identifier : preprocessor.getIdentifierTable())
    identifier.getValue()->setOutOfDate(true);
}

AstWriter::AstWriter(clang::CompilerInstance &compiler, Entry &entry)
    : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(),
                   virtualPath(entry.name, ".ast"), "", std::make_shared<clang::PCHBuffer>(),
                   compiler.getCodeGenOpts(), {}, /*AllowASTWithErrors=*/false,
                   /*IncludeTimestamps=*/false),
      compiler(compiler), entry(entry) {}

void AstWriter::HandleTranslationUnit(clang::ASTContext &context) {
  for (const auto &identifier : context.Idents)
    if (!identifier.getValue()->isOutOfDate())
      identifiers.push_back(hashOf(identifier.getKey()));
  // Where an AST file has been read, Clang's table also remembers the lookups that found nothing.
  if (clang::StoredDeclsMap *table =
          context.getTranslationUnitDecl()->getPrimaryContext()->buildLookup())
    for (const auto &name : *table)
      globalNames.push_back(hashOf(name.first.getAsString()));

  std::vector<const clang::Decl *> onlyInDebugInfo;
  if (compiler.getCodeGenOpts().hasReducedDebugInfo())
    findOnlyInDebugInfo(*context.getTranslationUnitDecl(), onlyInDebugInfo);

  clang::Sema &sema = compiler.getSema();
  shortenWorkLists(sema);
  PCHGenerator::HandleTranslationUnit(context);
  if (!isComplete())
    return;

  auto add = [&](std::vector<uint64_t> &ids, const clang::Decl *declaration) {
    if (clang::LocalDeclID id = getWriter().getDeclID(declaration); id.isValid())
      ids.push_back(id.getRawValue());
  };
  for (const auto &[function, held] : sema.DeviceDeferredDiags)
    if (llvm::any_of(held, [&](const clang::PartialDiagnosticAt &diagnostic) {
          return sema.getDiagnostics().getDiagnosticLevel(diagnostic.second.getDiagID(),
                                                          diagnostic.first) >=
                 clang::DiagnosticsEngine::Warning;
        }))
      add(deferring, function);
  for (const clang::Decl *variable : context.CUDADeviceVarODRUsedByHost)
    add(variables, variable);
  for (const clang::Decl *external : context.CUDAExternalDeviceDeclODRUsedByHost)
    add(externals, external);
  for (const clang::Decl *declaration : onlyInDebugInfo)
    add(described, declaration);
  for (std::vector<uint64_t> *unordered : {&identifiers, &globalNames, &deferring, &variables})
    llvm::sort(*unordered);

  entry.identifiers = identifiers;
  entry.globalNames = globalNames;
  entry.functionsWithDeferredDiagnostics = deferring;
  entry.variablesUsedByHost = variables;
  entry.externalsUsedByHost = externals;
  entry.onlyInDebugInfo = described;
  entry.ast = {getPCH().data(), getPCH().size()};
}

void keepFileNames(clang::CompilerInstance &compiler, const Entry &entry) {
  // An AST file tidies paths, but diagnostics and debug information use the first name of a file
  // that the source manager hears. Nothing else follows from calling a file transient here.
  for (const FileDependencies::File &file : entry.fileDependencies.files)
    if (!file.path.starts_with("/") || file.path.contains("/./") || file.path.contains("//"))
      if (clang::OptionalFileEntryRef found =
              compiler.getFileManager().getOptionalFileRef(file.path))
        compiler.getSourceManager().setFileIsTransient(*found);
}

void restoreLostState(clang::CompilerInstance &compiler, const Entry &entry) {
  clang::ASTReader &reader = *compiler.getASTReader();
  clang::ASTContext &context = compiler.getASTContext();
  for (uint64_t id : entry.variablesUsedByHost)
    context.CUDADeviceVarODRUsedByHost.insert(
        llvm::cast<clang::VarDecl>(reader.GetDecl(globalId(reader, entry, id))));
  for (uint64_t id : entry.externalsUsedByHost)
    context.CUDAExternalDeviceDeclODRUsedByHost.insert(
        llvm::cast<clang::ValueDecl>(reader.GetDecl(globalId(reader, entry, id))));
  for (uint64_t id : entry.onlyInDebugInfo)
    compiler.getASTConsumer().HandleTopLevelDecl(
        clang::DeclGroupRef(reader.GetDecl(globalId(reader, entry, id))));
}

bool hasLostDiagnostics(clang::CompilerInstance &compiler, llvm::ArrayRef<const Entry *> entries) {
  llvm::DenseSet<clang::GlobalDeclID> deferring;
  for (const Entry *entry : entries)
    for (uint64_t id : entry->functionsWithDeferredDiagnostics)
      deferring.insert(globalId(*compiler.getASTReader(), *entry, id));
  if (deferring.empty())
    return false;

  // Clang traces which functions are emitted only while it holds something back itself.
  clang::Sema &sema = compiler.getSema();
  if (sema.DeviceDeferredDiags.empty()) {
    sema.DeviceDeferredDiags[static_cast<const clang::FunctionDecl *>(nullptr)];
    sema.emitDeferredDiags();
  }
  auto defers = [&](const clang::Decl *function) {
    return llvm::any_of(function->redecls(), [&](const clang::Decl *declaration) {
      return declaration->isFromASTFile() && deferring.contains(declaration->getGlobalID());
    });
  };
  return llvm::any_of(sema.CUDA().DeviceKnownEmittedFns,
                      [&](const auto &called) { return defers(called.first); }) ||
         llvm::any_of(sema.DeclsToCheckForDeferredDiags,
                      [&](clang::Decl *root) { return defers(root) && isEmitted(sema, root); });
}

} // namespace warpcc::cache
