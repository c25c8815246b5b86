#include "frontend/comments/Declarations.h"

#include "support/Error.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SmallVectorExtras.h>

using namespace clang;

namespace warpcc {
namespace {

class Reader : public ASTConsumer {
public:
  Reader(CompilerInstance &compiler, StringRef directory, std::vector<Declaration> &found)
      : preprocessor(compiler.getPreprocessor()), context(compiler.getASTContext()),
        sources(compiler.getSourceManager()), policy(context.getPrintingPolicy()),
        directory(directory), found(found) {
    policy.SuppressTagKeyword = true;
  }

  void HandleTranslationUnit(ASTContext &) override {
    readScope(*context.getTranslationUnitDecl());
    for (const auto &[identifier, state] : preprocessor.macros())
      if (const MacroInfo *macro = preprocessor.getMacroInfo(identifier))
        readMacro(identifier->getName(), *macro);
  }

private:
  StringRef headerOf(SourceLocation location) const {
    StringRef path = sources.getFilename(sources.getExpansionLoc(location));
    return path.consume_front(directory) ? path.ltrim('/') : "";
  }

  Comment commentOn(const Decl &decl) const {
    const RawComment *raw = context.getRawCommentForAnyRedecl(&decl);
    // Banners and the marks around Doxygen's groups are about no declaration.
    StringRef text = raw ? raw->getRawText(sources) : "";
    if (!raw || text.starts_with("/***") || text.contains("@{") || text.contains("@}"))
      return {};
    return parseComment(*raw, context);
  }

  /// The name that a macro turns into this one, if there is such a macro.
  std::string publicName(StringRef name) const {
    size_t version = name.rfind("_v");
    if (version == StringRef::npos)
      return name.str();
    std::string plain = (name.take_front(version) + name.substr(version + 3)).str();
    const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(plain));
    return macro ? plain : name.str();
  }

  Declaration &add(Declaration::Kind kind, const NamedDecl &decl, std::string signature) {
    return found.emplace_back(Declaration{kind, publicName(decl.getName()),
                                          headerOf(decl.getLocation()).str(), std::move(signature),
                                          commentOn(decl)});
  }

  std::string declarator(QualType type, const Twine &name) const {
    std::string text;
    llvm::raw_string_ostream out(text);
    type.print(out, policy, name);
    StringRef plain = text;
    plain.consume_front("enum ");
    plain.consume_front("struct ");
    return plain.str();
  }

  std::string signatureOf(const FunctionDecl &function) const {
    std::string text, parameters;
    llvm::raw_string_ostream out(text), list(parameters);
    if (const FunctionTemplateDecl *pattern = function.getDescribedFunctionTemplate())
      pattern->getTemplateParameters()->print(out, context, policy);
    if (const auto *device = function.getAttr<CUDADeviceAttr>(); device && !device->isImplicit())
      out << (function.hasAttr<CUDAHostAttr>() ? "__host__ __device__ " : "__device__ ");
    llvm::interleaveComma(function.parameters(), list, [&](const ParmVarDecl *parameter) {
      list << declarator(parameter->getOriginalType(), parameter->getName());
      if (parameter->hasDefaultArg() && !parameter->hasUninstantiatedDefaultArg())
        parameter->getDefaultArg()->printPretty(list << " = ", nullptr, policy);
    });
    out << declarator(function.getReturnType(), publicName(function.getName()) + "(" + parameters +
                                                    (function.isVariadic() ? ", ...)" : ")"));
    return text;
  }

  void readScope(const DeclContext &scope) {
    for (const Decl *decl : scope.decls()) {
      if (const auto *linkage = dyn_cast<LinkageSpecDecl>(decl))
        readScope(*linkage);
      if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(decl))
        decl = pattern->getTemplatedDecl();
      const auto *named = dyn_cast<NamedDecl>(decl);
      if (!named || !named->getDeclName().isIdentifier() || named->isOutOfLine() ||
          headerOf(named->getLocation()).empty())
        continue;
      if (const auto *function = dyn_cast<FunctionDecl>(named))
        add(Declaration::Function, *function, signatureOf(*function));
      else if (const auto *variable = dyn_cast<VarDecl>(named))
        add(Declaration::Variable, *named, declarator(variable->getType(), named->getName()));
      else if (const auto *alias = dyn_cast<TypedefNameDecl>(named))
        readAlias(*alias);
      else if (const auto *tag = dyn_cast<TagDecl>(named); tag && tag->isCompleteDefinition())
        readTag(*tag);
    }
  }

  void readAlias(const TypedefNameDecl &alias) {
    QualType type = alias.getUnderlyingType();
    const TagDecl *tag = type->getAsTagDecl();
    if (tag && tag->getName() == alias.getName())
      return;
    Declaration &added =
        add(Declaration::Type, alias, "typedef " + declarator(type, alias.getName()));
    if (tag)
      added.members = membersOf(*tag);
  }

  void readTag(const TagDecl &tag) {
    if (tag.getIdentifier())
      add(Declaration::Type, tag, (tag.getKindName() + " " + tag.getName()).str()).members =
          membersOf(tag);
    const auto *enumeration = dyn_cast<EnumDecl>(&tag);
    if (!enumeration)
      return;
    const NamedDecl *alias = tag.getTypedefNameForAnonDecl();
    for (const EnumConstantDecl *constant : enumeration->enumerators()) {
      Declaration &added = add(Declaration::Constant, *constant, definitionOf(*constant));
      added.enumeration = (alias ? alias : &tag)->getName();
      added.value = constant->getInitVal().getExtValue();
    }
  }

  static std::string definitionOf(const EnumConstantDecl &constant) {
    return (constant.getName() + " = " + Twine(constant.getInitVal().getExtValue())).str();
  }

  std::vector<NamedText> membersOf(const TagDecl &tag) const {
    std::vector<NamedText> members;
    for (const Decl *decl : tag.decls()) {
      std::string name;
      if (const auto *constant = dyn_cast<EnumConstantDecl>(decl))
        name = definitionOf(*constant);
      else if (const auto *field = dyn_cast<FieldDecl>(decl); field && field->getIdentifier())
        name = field->getType()->hasUnnamedOrLocalType()
                   ? field->getName().str()
                   : declarator(field->getType(), field->getName());
      if (!name.empty())
        members.push_back({name, commentOn(*decl).description});
    }
    return members;
  }

  /// Clang attaches no comments to macros. One counts if it trails on the macro's line, or ends on
  /// the line above.
  const RawComment *commentOn(const MacroInfo &macro) const {
    auto [file, offset] = sources.getDecomposedLoc(macro.getDefinitionLoc());
    const auto *comments = context.Comments.getCommentsInFile(file);
    if (!comments)
      return nullptr;
    auto lineOf = [&](SourceLocation location) { return sources.getSpellingLineNumber(location); };
    unsigned line = lineOf(macro.getDefinitionLoc());
    auto next = comments->lower_bound(offset);
    if (next != comments->end() && lineOf(next->second->getBeginLoc()) == line)
      return next->second;
    const RawComment *above = next == comments->begin() ? nullptr : std::prev(next)->second;
    return above && !above->isTrailingComment() && lineOf(above->getEndLoc()) + 1 == line ? above
                                                                                          : nullptr;
  }

  void readMacro(StringRef name, const MacroInfo &macro) {
    StringRef header = headerOf(macro.getDefinitionLoc());
    const RawComment *raw = header.empty() || macro.tokens_empty() ? nullptr : commentOn(macro);
    if (!raw)
      return;
    StringRef text = clang::Lexer::getSourceText(
        CharSourceRange::getTokenRange(macro.getDefinitionLoc(), macro.getDefinitionEndLoc()),
        sources, context.getLangOpts());
    SmallVector<StringRef> words;
    llvm::SplitString(text, words, " \t\r\n\\");
    found.push_back({Declaration::Constant, name.str(), header.str(),
                     "#define " + llvm::join(words, " "), parseComment(*raw, context)});
  }

  Preprocessor &preprocessor;
  ASTContext &context;
  const SourceManager &sources;
  PrintingPolicy policy;
  StringRef directory;
  std::vector<Declaration> &found;
};

struct ReadAction : ASTFrontendAction {
  explicit ReadAction(StringRef directory) : directory(directory) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<Reader>(compiler, directory, found);
  }

  StringRef directory;
  std::vector<Declaration> found;
};

} // namespace

llvm::Expected<std::vector<Declaration>> readDeclarations(ArrayRef<std::string> arguments,
                                                          StringRef directory) {
  IgnoringDiagConsumer silence;
  DiagnosticOptions diagnosticOptions;
  CreateInvocationOptions driver;
  driver.VFS = llvm::vfs::getRealFileSystem();
  driver.Diags = CompilerInstance::createDiagnostics(*driver.VFS, diagnosticOptions, &silence,
                                                     /*ShouldOwnClient=*/false);
  ReadAction action(directory);
  if (std::shared_ptr invocation = createInvocation(
          llvm::map_to_vector(arguments, [](auto &word) { return word.c_str(); }), driver)) {
    invocation->getFrontendOpts().SkipFunctionBodies = true;
    invocation->getLangOpts().RetainCommentsFromSystemHeaders = true;
    invocation->getDiagnosticOpts().ShowCarets = false;
    CompilerInstance compiler(invocation);
    compiler.createVirtualFileSystem(driver.VFS, &silence);
    compiler.createDiagnostics(&silence, /*ShouldOwnClient=*/false);
    compiler.ExecuteAction(action);
  }
  if (action.found.empty())
    return userError("cannot read the headers in '{0}'", directory);
  return std::move(action.found);
}

} // namespace warpcc
