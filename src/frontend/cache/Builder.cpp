#include "frontend/cache/Builder.h"

#include "frontend/Parse.h"
#include "frontend/cache/AstFiles.h"
#include "frontend/cache/FunctionUses.h"
#include "frontend/cache/Importer.h"
#include "frontend/cache/MacroUses.h"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

using llvm::StringRef;

namespace warpcc::cache {
namespace {

/// Notes what the preprocessor reads and looks for.
class DependencyRecorder : public clang::PPCallbacks {
public:
  DependencyRecorder(clang::CompilerInstance &compiler, FootprintRecorder &fileDependencies,
                     StringRef header)
      : compiler(compiler), sources(compiler.getSourceManager()),
        fileDependencies(fileDependencies), header(header) {}

  std::set<std::string> searchedNames;
  clang::OptionalFileEntryRef headerFile;
  bool isRepeatable = true, usesCounter = false;
  /// Of macros and of diagnostics, less the pops.
  int pushes = 0;

private:
  void add(StringRef name, clang::OptionalFileEntryRef file,
           clang::SrcMgr::CharacteristicKind kind) {
    if (!name.empty() && llvm::sys::path::is_relative(name))
      searchedNames.insert(name.str());
    if (!file || file->getName().starts_with(virtualPath("", "")))
      return;
    if (std::optional contents = sources.getMemoryBufferForFileOrNone(*file))
      fileDependencies.addFile(file->getName(), contents->getBuffer(),
                               clang::SrcMgr::isSystem(kind));
  }

  void InclusionDirective(clang::SourceLocation place, const clang::Token &, StringRef name,
                          bool isAngled, clang::CharSourceRange, clang::OptionalFileEntryRef file,
                          StringRef directory, StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind kind) override {
    // A header found beside the one that includes it was not searched for.
    clang::OptionalFileEntryRef includer = sources.getFileEntryRefForID(sources.getFileID(place));
    bool isBeside = includer && includer->getDir().getName() == directory && !isAngled;
    add(isBeside ? "" : name, file, kind);
    if (name != header || headerFile)
      return;
    headerFile = file;
    forgetIdentifiersMet(compiler);
  }

  void HasInclude(clang::SourceLocation, StringRef name, bool, clang::OptionalFileEntryRef file,
                  clang::SrcMgr::CharacteristicKind kind) override {
    add(name, file, kind);
  }

  void EmbedDirective(clang::SourceLocation, StringRef name, bool, clang::OptionalFileEntryRef file,
                      const clang::LexEmbedParametersResult &) override {
    add(name, file, clang::SrcMgr::C_User);
  }

  void PragmaDirective(clang::SourceLocation place,
                       clang::PragmaIntroducerKind introducer) override {
    // The libraries leave some open, which no source is meant to close.
    if (sources.isInSystemHeader(place))
      return;
    StringRef pragma = textOfPragma(compiler.getPreprocessor(), introducer);
    pushes +=
        static_cast<int>(pragma.contains("push_macro") || pragma.contains("diagnostic push")) -
        static_cast<int>(pragma.contains("pop_macro") || pragma.contains("diagnostic pop"));
  }

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange, const clang::MacroArgs *) override {
    if (!definition.getMacroInfo()->isBuiltinMacro())
      return;
    StringRef macro = name.getIdentifierInfo()->getName();
    usesCounter |= macro == "__COUNTER__";
    // A preamble is parsed where it stands in its source; a module is not.
    if (llvm::is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__"}, macro) ||
        (!header.empty() && llvm::is_contained({"__BASE_FILE__", "__INCLUDE_LEVEL__"}, macro)))
      isRepeatable = false;
  }

  clang::CompilerInstance &compiler;
  clang::SourceManager &sources;
  FootprintRecorder &fileDependencies;
  StringRef header;
};

class FirstDiagnostic : public clang::DiagnosticConsumer {
public:
  llvm::SmallString<0> message;

private:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override {
    if (!message.empty() || level < clang::DiagnosticsEngine::Warning)
      return;
    if (info.getLocation().isValid())
      message = info.getSourceManager()
                    .getFileLoc(info.getLocation())
                    .printToString(info.getSourceManager()) +
                ": ";
    info.FormatDiagnostic(message);
  }
};

class Builder {
public:
  Builder(const Request &request, StringRef key, Catalog &catalog)
      : request(request), commandLine{request.configuration}, catalog(catalog),
        name("m" + key.str()) {
    llvm::replace(name, '-', '_');
    entry.name = name;
  }

  std::string build() {
    if (!request.header.empty() && request.header != prelude()) {
      addBase(prelude());
      findBases();
    }
    std::string encoded;
    Parse parse = start();
    parse.makeConsumer = [&](clang::CompilerInstance &compiler) {
      auto owned = std::make_unique<MacroUses>(compiler.getPreprocessor());
      macroUses = owned.get();
      compiler.getPreprocessor().addPPCallbacks(std::move(owned));
      return makeAstWriter(compiler, entry);
    };
    parse.onCall = std::bind_front(&FunctionUses::addCall, &functionUses);
    parse.after = [&](clang::CompilerInstance &compiler) { encoded = finish(compiler); };
    if (!parse.runOrRecover(diagnostics))
      diagnostics.message = "Clang crashed";
    return encoded.empty() ? refuse(outcome::hasDiagnostics) : encoded;
  }

private:
  const std::string &prelude() const { return request.configuration.prelude; }

  void addBase(StringRef header) {
    const Entry &base = catalog.obtain({request.configuration, header.str()});
    if (base.refusal.empty())
      bases.insert({header, &base});
  }

  /// Runs the header's directives to see which shared headers it includes, and whether it has
  /// prepared macros for them.
  void findBases() {
    struct Scout : clang::PPCallbacks {
      std::function<void(StringRef)> onInclude;
      void InclusionDirective(clang::SourceLocation, const clang::Token &, StringRef name, bool,
                              clang::CharSourceRange, clang::OptionalFileEntryRef, StringRef,
                              StringRef, const clang::Module *, bool,
                              clang::SrcMgr::CharacteristicKind) override {
        onInclude(name);
      }
    };
    std::set<StringRef> unseen(std::begin(sharedHeaders),
                               llvm::find(sharedHeaders, request.header));
    llvm::StringSet<> usable;
    Parse parse = start();
    parse.directivesOnly = true;
    parse.before = [&, watch = parse.before](clang::CompilerInstance &compiler) {
      watch(compiler);
      auto scout = std::make_unique<Scout>();
      scout->onInclude = [&](StringRef header) {
        if (unseen.erase(header) &&
            !importer->macros.findConflict(
                catalog.closureOf(catalog.obtain({request.configuration, header.str()})),
                importer->loaded))
          usable.insert(header);
      };
      compiler.getPreprocessor().addPPCallbacks(std::move(scout));
    };
    clang::IgnoringDiagConsumer ignored;
    if (!unseen.empty())
      parse.runOrRecover(ignored);
    for (StringRef header : sharedHeaders)
      if (usable.contains(header))
        addBase(header);
  }

  Parse start() {
    fileDependencies = llvm::makeIntrusiveRefCnt<FootprintRecorder>();
    Parse parse = {request.configuration.invocation(), fileDependencies};
    if (request.header.empty())
      describePreamble(parse);
    else
      describeModule(parse);
    parse.before = [this](clang::CompilerInstance &compiler) {
      auto owned =
          std::make_unique<DependencyRecorder>(compiler, *fileDependencies, request.header);
      witness = owned.get();
      // libcu++ numbers some helpers with __COUNTER__, and two modules must not pick the same name.
      if (!request.header.empty())
        compiler.getPreprocessor().setCounterValue((hashOf(request.header) % 500'000 + 1) * 4096);
      compiler.getPreprocessor().addPPCallbacks(std::move(owned));
      importer = &Importer::attach(compiler, commandLine, catalog,
                                   [this](StringRef header, bool isNested) {
                                     return isNested ? nullptr : bases.lookup(header);
                                   });
    };
    return parse;
  }

  void describePreamble(Parse &parse) const {
    parse.kind = clang::TU_Prefix;
    parse.invocation->getPreprocessorOpts().addRemappedFile(
        parse.invocation->getFrontendOpts().Inputs.front().getFile(),
        llvm::MemoryBuffer::getMemBufferCopy(request.preamble).release());
  }

  void describeModule(Parse &parse) const {
    std::string map = virtualPath(name, ".modulemap"), source = virtualPath(name, ".h"), includes;
    for (const auto &base : bases)
      includes += llvm::formatv("#include <{0}>\n", base.first);
    includes += llvm::formatv("#include <{0}>\n", request.header);
    parse.addFile(source, llvm::MemoryBuffer::getMemBufferCopy(includes));
    parse.addFile(map, llvm::MemoryBuffer::getMemBufferCopy("module " + name + " { header \"" +
                                                            source + "\" export * }\n"));

    parse.kind = clang::TU_ClangModule;
    enableImports(*parse.invocation);
    clang::LangOptions &language = parse.invocation->getLangOpts();
    language.ModuleName = language.CurrentModule = name;
    clang::FrontendOptions &frontend = parse.invocation->getFrontendOpts();
    frontend.Inputs = {
        {map, frontend.Inputs.front().getKind().withFormat(clang::InputKind::ModuleMap)}};
    frontend.ModulesEmbedFiles = {map, source};
  }

  StringRef findRefusal(clang::CompilerInstance &compiler) const {
    if (entry.ast.empty() || !diagnostics.message.empty())
      return outcome::hasDiagnostics;
    if (!witness->isRepeatable)
      return outcome::unrepeatable;
    const clang::Sema &sema = compiler.getSema();
    if (witness->pushes != 0 || sema.VisContext || !sema.PragmaAttributeStack.empty())
      return outcome::openPragma;
    bool isSmall = !request.header.empty() && importer->loaded.size() <= 1 &&
                   compiler.getPreprocessor().getTokenCount() < minTokenCount;
    return isSmall ? outcome::small : "";
  }

  std::string refuse(StringRef refusal) const {
    Entry refused = {.refusal = refusal,
                     .cause = diagnostics.message,
                     .fileDependencies = fileDependencies->fileDependencies()};
    // What stands in the way may lie in a base, and go when that changes.
    for (const auto &[header, base] : bases)
      refused.imports.push_back({header, base->checksum});
    return encode(refused);
  }

  std::string finish(clang::CompilerInstance &compiler) {
    if (StringRef refusal = findRefusal(compiler); !refusal.empty())
      return refuse(refusal);
    entry.fileDependencies = fileDependencies->fileDependencies();
    entry.path = witness->headerFile ? witness->headerFile->getName() : "";
    for (const Entry *base : importer->loaded)
      entry.imports.push_back({base->header, base->checksum});
    entry.counter = witness->usesCounter ? compiler.getPreprocessor().getCounterValue() : 0;
    entry.header = request.header;
    entry.searchedNames = {witness->searchedNames.begin(), witness->searchedNames.end()};
    std::vector<uint64_t> callableNames, testedNames, shapes;
    if (!request.header.empty()) {
      entry.callableNames = callableNames = macroUses->callableNames();
      entry.testedNames = testedNames = macroUses->testedNames();
      functionUses.addOthers(compiler.getASTContext());
      entry.functionUses = shapes = functionUses.shapes();
    }
    std::vector<MacroFact> macros = importer->macros.facts();
    entry.macros = macros;
    std::string macroNames = importer->macros.names();
    entry.macroNames = macroNames;
    return encode(entry);
  }

  const Request &request;
  const SplitCommandLine commandLine;
  Catalog &catalog;
  std::string name;
  llvm::MapVector<StringRef, const Entry *> bases;
  FirstDiagnostic diagnostics;
  Entry entry;
  FunctionUses functionUses{FunctionUses::Scope::All};
  MacroUses *macroUses = nullptr;

  // Of the parse in progress.
  llvm::IntrusiveRefCntPtr<FootprintRecorder> fileDependencies;
  DependencyRecorder *witness = nullptr;
  Importer *importer = nullptr;
};

} // namespace

std::string buildEntry(const Request &request, StringRef key, Catalog &catalog) {
  return Builder(request, key, catalog).build();
}

} // namespace warpcc::cache
