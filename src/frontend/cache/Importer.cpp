#include "frontend/cache/Importer.h"

#include "frontend/cache/AstFiles.h"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

using llvm::StringRef;

namespace warpcc::cache {

static StringRef restOfLine(const char *text) { return {text, std::strcspn(text, "\r\n")}; }

static clang::Lexer &lexerOf(const clang::Preprocessor &preprocessor) {
  return *static_cast<clang::Lexer *>(preprocessor.getCurrentLexer());
}

StringRef textOfPragma(const clang::Preprocessor &preprocessor,
                       clang::PragmaIntroducerKind introducer) {
  // `__pragma` gives tokens and no text.
  return introducer == clang::PIK___pragma ? "__pragma"
                                           : restOfLine(lexerOf(preprocessor).getBufferLocation());
}

void enableImports(clang::CompilerInvocation &invocation) {
  invocation.getLangOpts().Modules = true;
  invocation.getLangOpts().ImplicitModules = false;
  invocation.getCodeGenOpts().Autolink = false;
  invocation.getPreprocessorOpts().DisablePCHOrModuleValidation =
      clang::DisableValidationForModuleKind::All;
}

Importer::Importer(clang::CompilerInstance &compiler, const SplitCommandLine &commandLine,
                   Catalog &catalog, Source source)
    : macros(compiler.getPreprocessor()), compiler(compiler), commandLine(commandLine),
      catalog(catalog), source(std::move(source)) {
  for (const std::string &name : commandLine.ownMacros)
    macros.addOwn(name);
}

Importer &Importer::attach(clang::CompilerInstance &compiler, const SplitCommandLine &commandLine,
                           Catalog &catalog, Source source) {
  std::unique_ptr<Importer> importer(
      new Importer(compiler, commandLine, catalog, std::move(source)));
  Importer &result = *importer;
  compiler.getPreprocessor().addPPCallbacks(std::move(importer));
  return result;
}

void Importer::InclusionDirective(clang::SourceLocation, const clang::Token &, StringRef name, bool,
                                  clang::CharSourceRange, clang::OptionalFileEntryRef,
                                  StringRef directory, StringRef, const clang::Module *, bool,
                                  clang::SrcMgr::CharacteristicKind) {
  pastCommandLine |= name == commandLine.shared.prelude;
  bool mayBeImported =
      libraryDepth == 0 || (!uncachedHeader.empty() && llvm::is_contained(sharedHeaders, name));
  pendingHeader = mayBeImported && commandLine.shared.isLibraryHeader(directory, name) ? name : "";
}

void Importer::LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                                clang::SrcMgr::CharacteristicKind, clang::FileID previous,
                                clang::SourceLocation) {
  countTokens(previous);
  std::string header = std::exchange(pendingHeader, {});
  if (reason == LexedFileChangeReason::ExitFile)
    libraryDepth -= libraryDepth > 0 ? 1 : 0;
  else if (libraryDepth > 0 || !header.empty())
    ++libraryDepth;
  if (reason == LexedFileChangeReason::ExitFile || header.empty())
    return;
  // A header with no guard is entered again, and its module holds only the first reading.
  bool isFirst = entered.insert(header).second, isNested = libraryDepth > 1;
  const Entry *entry = isFirst ? source(header, isNested) : nullptr;
  if (!isNested)
    uncachedHeader = entry || !isFirst ? "" : header;
  if (entry && !(isNested && holdsOpenFile(*entry, file)) && mayImport(header, *entry)) {
    import(*entry, file);
    imports.push_back(entry);
  }
}

/// Where headers include one another in a circle, the text would not have the rest of such a file yet.
bool Importer::holdsOpenFile(const Entry &entry, clang::FileID file) const {
  const clang::SourceManager &sources = compiler.getSourceManager();
  llvm::StringSet<> open;
  for (clang::SourceLocation place = sources.getIncludeLoc(file); place.isValid();
       place = sources.getIncludeLoc(sources.getFileID(place)))
    open.insert(sources.getFilename(place));
  return llvm::any_of(catalog.closureOf(entry), [&](const Entry *part) {
    return llvm::any_of(part->fileDependencies.files, [&](const FileDependencies::File &held) {
      return open.contains(held.path);
    });
  });
}

void Importer::countTokens(clang::FileID file) {
  unsigned total = compiler.getPreprocessor().getTokenCount();
  unsigned tokens = total - std::exchange(tokensSoFar, total);
  clang::SourceManager &sources = compiler.getSourceManager();
  if (libraryDepth > 0 && !uncachedHeader.empty()) {
    tokensOfUncached[uncachedHeader] += tokens;
    return;
  }
  if (file.isInvalid() || file == sources.getMainFileID())
    return;
  clang::FileIDAndOffset place = {file, 0};
  while (place.first.isValid() && place.first != sources.getMainFileID())
    place = sources.getDecomposedIncludedLoc(place.first);
  tokensOfHeaders[place.second] += tokens;
}

bool Importer::mayImport(StringRef header, const Entry &entry) {
  auto miss = [&](StringRef outcome, StringRef cause) {
    log.add(outcome, header, cause);
    return false;
  };
  if (!entry.refusal.empty())
    return miss(entry.refusal, entry.cause);
  if (loaded.empty() && header != commandLine.shared.prelude)
    return miss(outcome::noPrelude, "");
  if (StringRef pragma = pragmas.findInForce(); !pragma.empty())
    return miss(outcome::pragma, pragma);
  if (StringRef found = lexerOf(compiler.getPreprocessor()).getFileEntry()->getName();
      found != entry.path)
    return miss(outcome::shadowed, found);
  std::vector<const Entry *> closure = catalog.closureOf(entry);
  for (const Entry *part : closure)
    if (std::optional shadow = llvm::is_contained(loaded, part) ? std::nullopt : findShadow(*part))
      return miss(outcome::shadowed, *shadow);
  if (std::optional<std::string> macro = macros.findConflict(closure, loaded))
    return miss(outcome::macro, *macro);
  return true;
}

/// The entry was built without the user's directories, so none may hold a header that it searched for.
std::optional<std::string> Importer::findShadow(const Entry &entry) {
  namespace fs = llvm::sys::fs;
  for (const std::string &directory : commandLine.ownDirectories) {
    auto [listing, isNew] = listings.try_emplace(directory);
    if (isNew) {
      listing->second = {".", ".."};
      std::error_code failure;
      for (fs::directory_iterator file(directory, failure), end; !failure && file != end;
           file.increment(failure))
        listing->second.insert(llvm::sys::path::filename(file->path()));
    }
    for (StringRef name : entry.searchedNames)
      if (listing->second.contains(name.split('/').first))
        if (std::string path = (directory + "/" + name).str(); fs::is_regular_file(path))
          return path;
  }
  return std::nullopt;
}

void Importer::import(const Entry &entry, clang::FileID file) {
  clang::Preprocessor &preprocessor = compiler.getPreprocessor();
  clang::ASTReader &reader = *compiler.getASTReader();
  clang::SourceLocation place = compiler.getSourceManager().getIncludeLoc(file);
  for (const Entry *part : catalog.closureOf(entry)) {
    if (llvm::is_contained(loaded, part))
      continue;
    std::string path = virtualPath(part->name, ".ast");
    StringRef name = path;
    keepFileNames(compiler, *part);
    reader.addInMemoryBuffer(name, llvm::MemoryBuffer::getMemBuffer(part->ast, name, false));
    // Clang has then reported an error, upon which the source is read again as text.
    if (reader.ReadAST(name, clang::serialization::MK_ExplicitModule, place,
                       clang::ASTReader::ARR_None) != clang::ASTReader::Success)
      return;
    loaded.push_back(part);
    restoreLostState(compiler, *part);
  }

  clang::HeaderSearch &search = preprocessor.getHeaderSearchInfo();
  clang::Module *module = search.getModuleMap().findModule(entry.name);
  reader.makeModuleVisible(module, clang::Module::AllVisible, place);
  preprocessor.makeModuleVisible(module, place);
  // This takes the header's guard from the module, since the lexer will not come upon it.
  clang::Lexer &lexer = lexerOf(preprocessor);
  search.getFileInfo(*lexer.getFileEntry());
  lexer.seek(lexer.getBuffer().size(), /*IsAtStartOfLine=*/true);
  // The parser may still be in the previous declaration. It takes this token after that, and
  // reports an error if the directive is not at the top level.
  preprocessor.EnterAnnotationToken(place, clang::tok::annot_module_include, module);
}

bool Importer::isInLibrary(clang::SourceLocation place) const {
  return libraryDepth > 0 || compiler.getSourceManager().isInSystemHeader(place);
}

void Importer::noteMacro(const clang::Token &name, bool wasDefined) {
  if (pastCommandLine)
    macros.add(name, wasDefined, isInLibrary(name.getLocation()));
}

void Importer::MacroDefined(const clang::Token &name, const clang::MacroDirective *definition) {
  llvm::ArrayRef imported =
      compiler.getPreprocessor().getLeafModuleMacros(name.getIdentifierInfo());
  noteMacro(name, definition->getPrevious() ||
                      llvm::any_of(imported, std::mem_fn(&clang::ModuleMacro::getMacroInfo)));
}

void Importer::MacroUndefined(const clang::Token &name, const clang::MacroDefinition &definition,
                              const clang::MacroDirective *) {
  if (definition)
    noteMacro(name, /*wasDefined=*/true);
}

void Importer::MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                            clang::SourceRange, const clang::MacroArgs *) {
  if (libraryDepth > 0 || !definition.getMacroInfo()->isBuiltinMacro())
    return;
  StringRef macro = name.getIdentifierInfo()->getName();
  clang::SourceManager &sources = compiler.getSourceManager();
  if (macro == "__COUNTER__" && llvm::any_of(loaded, std::mem_fn(&Entry::counter)))
    giveaway = "__COUNTER__";
  if ((macro == "__has_feature" || macro == "__has_extension") &&
      restOfLine(sources.getCharacterData(sources.getExpansionLoc(name.getLocation())))
          .contains("modules"))
    giveaway = "__has_feature(modules)";
}

void Importer::PragmaDirective(clang::SourceLocation, clang::PragmaIntroducerKind introducer) {
  if (libraryDepth > 0 || !pastCommandLine)
    return;
  pragmas.add(textOfPragma(compiler.getPreprocessor(), introducer));
}

} // namespace warpcc::cache
