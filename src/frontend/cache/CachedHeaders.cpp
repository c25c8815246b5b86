#include "frontend/cache/CachedHeaders.h"

#include "frontend/cache/AstFiles.h"
#include "frontend/cache/Builder.h"
#include "frontend/cache/EarlierDeclarations.h"
#include "frontend/cache/Preamble.h"

#include <clang/Lex/PreprocessorOptions.h>

#include <algorithm>

using llvm::StringRef;

namespace warpcc::cache {

/// A preamble takes tens of megabytes, so it has to save about a tenth of a second.
constexpr unsigned minPreambleTokens = 50'000;

/// Thrust and its like take seconds to build, which only several more sources can repay.
constexpr unsigned minSlowTokens = 400'000;

/// A compile starts on no further entry once it has spent this long on them.
constexpr std::chrono::milliseconds patience(700);

CachedHeaders::CachedHeaders(HeaderCache &cache, const clang::CompilerInvocation &invocation)
    : cache(cache), invocation(invocation), catalog(cache.store),
      source(invocation.getFrontendOpts().Inputs.front().getFile()) {
  // A pipe can be read only once, and a source with no prelude holds its headers already.
  onlyTextIsLeft = invocation.getPreprocessorOpts().Includes.empty() ||
                   llvm::sys::fs::get_file_type(source) == llvm::sys::fs::file_type::fifo_file;
  if (onlyTextIsLeft)
    return;
  if (auto text = llvm::MemoryBuffer::getFile(source)) {
    StringRef lines = preambleOf((*text)->getBuffer(), invocation.getLangOpts());
    preambleRequest = {Configuration::whole(invocation), "", lines.str()};
    preamble = catalog.find(preambleRequest);
  }
}

void CachedHeaders::writeLog() const { cache.store.appendToLog(log.lines); }

/// Without the prelude nothing can be imported, so a macro that it meets gets entries of its own.
void CachedHeaders::chooseConfiguration() {
  if (!modules.empty())
    return;
  commandLine = splitCommandLine(invocation, [](StringRef) { return false; });
  const Entry *prelude = findModule(commandLine.shared.prelude);
  auto isMet = [&](StringRef macro) {
    return std::ranges::binary_search(prelude->identifiers, hashOf(macro));
  };
  if (!prelude || llvm::none_of(commandLine.ownMacros, isMet))
    return;
  commandLine = splitCommandLine(invocation, isMet);
  modules.clear();
}

void CachedHeaders::logMiss(const Catalog::Lookup &lookup, StringRef subject) {
  if (lookup.changedFile.empty())
    log.add(outcome::absent, subject);
  else
    log.add(outcome::changed, lookup.changedFile);
}

const Entry *CachedHeaders::findModule(StringRef header) {
  // It gives the line of a name's first declaration, and describes a type in full only if some code
  // needed that. Modules that were parsed apart disagree with the text on both.
  static const Entry refused = {.refusal = outcome::debugInfo};
  if (invocation.getCodeGenOpts().hasReducedDebugInfo() && header != commandLine.shared.prelude)
    return &refused;
  auto [known, isNew] = modules.try_emplace(header);
  if (!isNew)
    return known->second;
  Request request = {commandLine.shared, header.str()};
  Catalog::Lookup found = catalog.find(request);
  if (found.entry)
    return known->second = found.entry;

  // Building costs half as much again as parsing. That is soon repaid for the prelude, and for a
  // header that other sources have wanted.
  bool atOnce = cache.filling == HeaderCache::Filling::AtOnce;
  bool isWanted =
      header == commandLine.shared.prelude ? cache.noteMiss(request) : cache.isInDemand(request);
  if (!atOnce && (!isWanted || timeBuilding > patience))
    return nullptr;
  std::unique_ptr<Lock> lock = cache.store.lock(request.keyIn(cache.store), /*wait=*/atOnce);
  if (!lock)
    return nullptr;
  auto start = std::chrono::steady_clock::now();
  known->second = &catalog.obtain(request);
  timeBuilding += std::chrono::steady_clock::now() - start;
  built.insert(header);
  if (!atOnce)
    logMiss(found, header);
  return known->second;
}

void CachedHeaders::warm(StringRef header) {
  chooseConfiguration();
  findModule(header);
}

bool CachedHeaders::prepare(Parse &parse) {
  verdict = ValidationResult::Unexamined;
  used.clear();
  if (onlyTextIsLeft)
    return false;
  if (hasPreamble()) {
    resumeAfterPreamble(parse, *preamble.entry, preambleRequest.preamble.size());
    return true;
  }
  chooseConfiguration();
  enableImports(*parse.invocation);
  functionUses = FunctionUses(FunctionUses::Scope::BlindToSource);
  parse.onCall = std::bind_front(&FunctionUses::addCall, &functionUses);
  parse.before = [this](clang::CompilerInstance &compiler) {
    importer = &Importer::attach(
        compiler, commandLine, catalog, [&, this](StringRef header, bool isNested) {
          // A nested header is used if it is there, and is not worth building by itself.
          if (isNested && !catalog.find({commandLine.shared, header.str()}).entry)
            return static_cast<const Entry *>(nullptr);
          return offerModule(compiler.getASTContext(), header);
        });
  };
  return true;
}

/// Most declarations that rule a module out are known by its `#include`, which saves a second parse.
const Entry *CachedHeaders::offerModule(clang::ASTContext &context, StringRef header) {
  const Entry *entry = textualHeaders.contains(header) ? nullptr : findModule(header);
  if (!entry || !entry->refusal.empty())
    return entry;
  std::vector<const Entry *> imports = importer->imports;
  imports.push_back(entry);
  ruleOutByDeclarations(context, imports);
  return textualHeaders.contains(header) ? nullptr : entry;
}

bool CachedHeaders::ruleOutByDeclarations(clang::ASTContext &context,
                                          llvm::ArrayRef<const Entry *> imports) {
  std::vector<DeclarationConflict> conflicts =
      findDeclarationConflicts(context, commandLine.shared, catalog, imports, functionUses);
  for (const auto &[header, name] : conflicts)
    if (textualHeaders.insert(header).second)
      log.add(outcome::declaration, header, name);
  return !conflicts.empty();
}

void CachedHeaders::examine(clang::CompilerInstance &compiler, bool warnedInCachedFile) {
  verdict = ValidationResult::Rejected;
  used = importer ? importer->loaded : std::vector{preamble.entry};
  auto giveUp = [&](StringRef reason, StringRef cause = "") {
    log.add(reason, source, cause);
    onlyTextIsLeft = true;
  };
  // The error may be the cache's doing, and Clang words some errors by what it has loaded.
  if (compiler.getDiagnosticClient().getNumErrors() != 0 || hasLostDiagnostics(compiler, used))
    return giveUp(outcome::errors);
  // Clang lists the includes that led to such a place, and gets them wrong.
  if (warnedInCachedFile) {
    log.add(outcome::diagnostics, source);
    onlyTextIsLeft = importer != nullptr;
    preambleIsRuledOut = true;
    return;
  }
  if (!importer) {
    log.add(outcome::hit, source);
    verdict = ValidationResult::Accepted;
    return;
  }
  if (!importer->giveaway.empty())
    return giveUp(outcome::wouldNotice, importer->giveaway);

  if (ruleOutByDeclarations(compiler.getASTContext(), importer->imports))
    return;
  verdict = ValidationResult::Accepted;
  log.lines += importer->log.lines;
  for (const Entry *entry : importer->imports)
    if (!built.contains(entry->header))
      log.add(outcome::hit, entry->header);
  requestMissedModules();
  for (auto [offset, tokens] : importer->tokensOfHeaders)
    preambleTokens += offset < preambleRequest.preamble.size() ? tokens : 0;
}

/// Only the parse shows which headers are large enough to be worth a module.
void CachedHeaders::requestMissedModules() {
  uint64_t allTokens = 0;
  for (const auto &[header, tokens] : importer->tokensOfUncached)
    allTokens += tokens;
  uint64_t demand = allTokens < minSlowTokens ? HeaderCache::fullDemand : 1;
  for (const auto &[header, tokens] : importer->tokensOfUncached) {
    if (tokens < minTokenCount || textualHeaders.contains(header))
      continue;
    Request request = {commandLine.shared, header.str()};
    logMiss(catalog.find(request), header);
    cache.noteMiss(request, demand);
  }
}

bool CachedHeaders::accept() {
  if (verdict == ValidationResult::Unexamined) {
    log.add(outcome::errors, source);
    onlyTextIsLeft = true;
  }
  return verdict == ValidationResult::Accepted;
}

void CachedHeaders::noteSuccess() {
  // Where modules were ruled out and the text then compiled, only a preamble can help.
  bool isHeavy = preambleTokens >= minPreambleTokens || onlyTextIsLeft || !textualHeaders.empty();
  if (!isHeavy || preambleRequest.preamble.empty() || hasPreamble() || preambleIsRuledOut)
    return;
  if (preamble.entry)
    return log.add(preamble.entry->refusal, source, preamble.entry->cause);
  logMiss(preamble, source);
  if (cache.filling == HeaderCache::Filling::AtOnce)
    catalog.obtain(preambleRequest);
  else
    cache.noteMiss(preambleRequest);
}

} // namespace warpcc::cache
