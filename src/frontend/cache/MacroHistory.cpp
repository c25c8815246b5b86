#include "frontend/cache/MacroHistory.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

using llvm::ArrayRef;

namespace warpcc::cache {
namespace {

/// The entries that an import would add, against all that they were built on.
class NewImports {
public:
  NewImports(ArrayRef<const Entry *> closure, ArrayRef<const Entry *> imported) : closure(closure) {
    for (const Entry *entry : closure)
      if (!llvm::is_contained(imported, entry))
        entries.push_back(entry);
  }

  bool met(uint64_t name) const {
    return llvm::any_of(entries, [&](const Entry *entry) {
      return std::ranges::binary_search(entry->identifiers, name);
    });
  }

  /// Whether it would have made a difference to them that `name` is `macro`, or is none.
  bool wouldNotice(llvm::StringRef name, const clang::MacroInfo *macro) const {
    uint64_t hash = hashOf(name);
    if (!met(hash))
      return false;
    // A macro that an earlier entry defined may have put the name to use.
    auto isListed = [&](ArrayRef<uint64_t> Entry::*list) {
      return llvm::any_of(closure, [&](const Entry *entry) {
        return std::ranges::binary_search(entry->*list, hash);
      });
    };
    if (macro && macro->isFunctionLike())
      return isListed(&Entry::callableNames) || isListed(&Entry::testedNames);
    const clang::IdentifierInfo *word =
        macro && macro->getNumTokens() == 1 ? macro->tokens()[0].getIdentifierInfo() : nullptr;
    return !word || word->getName() != name || isListed(&Entry::testedNames);
  }

  bool hold(const MacroFact &fact) {
    for (const Entry *entry : llvm::reverse(closure)) {
      const auto *own = std::ranges::lower_bound(entry->macros, fact.name, {}, &MacroFact::name);
      if (own != entry->macros.end() && own->name == fact.name &&
          own->definition == fact.definition)
        return true;
    }
    if (files.empty())
      for (const Entry *entry : closure)
        for (const FileDependencies::File &file : entry->fileDependencies.files)
          files.insert(hashOf(file.path));
    return files.contains(fact.file);
  }

private:
  ArrayRef<const Entry *> closure;
  llvm::SmallVector<const Entry *> entries;
  llvm::DenseSet<uint64_t> files;
};

} // namespace

void MacroHistory::add(const clang::Token &name, bool wasDefined, bool byLibrary) {
  if (byLibrary)
    ofLibraries.insert({name.getIdentifierInfo(), {{}, wasDefined}}).first->second.last =
        name.getLocation();
  else
    addOwn(name.getIdentifierInfo()->getName());
}

std::optional<MacroFact> MacroHistory::factOf(const clang::IdentifierInfo &name,
                                              Change change) const {
  MacroFact fact = {hashOf(name.getName()), 0,
                    hashOf(preprocessor.getSourceManager().getFilename(change.last))};
  const clang::MacroInfo *macro = preprocessor.getMacroInfo(&name);
  if (!macro)
    return change.wasDefinedAtFirst ? std::optional(fact) : std::nullopt;
  std::string text = macro->isFunctionLike() ? "(" : "";
  for (const clang::IdentifierInfo *parameter : macro->params())
    text += (parameter->getName() + ",").str();
  for (const clang::Token &token : macro->tokens())
    text += " " + preprocessor.getSpelling(token);
  fact.definition = hashOf(text);
  return fact;
}

const clang::MacroInfo *MacroHistory::macroCalled(llvm::StringRef name) const {
  return preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
}

std::optional<std::string> MacroHistory::findConflict(ArrayRef<const Entry *> closure,
                                                      ArrayRef<const Entry *> imported) const {
  NewImports newcomers(closure, imported);
  for (llvm::StringRef name : own.keys())
    if (newcomers.wouldNotice(name, macroCalled(name)))
      return name.str();
  for (auto [name, change] : ofLibraries)
    if (newcomers.wouldNotice(name->getName(), preprocessor.getMacroInfo(name)))
      if (std::optional fact = factOf(*name, change); fact && !newcomers.hold(*fact))
        return name->getName().str();
  for (const Entry *earlier : imported)
    if (!llvm::is_contained(closure, earlier))
      for (const MacroFact &fact : earlier->macros)
        if (newcomers.met(fact.name) && !newcomers.hold(fact))
          for (llvm::StringRef name : llvm::split(earlier->macroNames, ' '))
            if (hashOf(name) == fact.name)
              return name.str();
  return std::nullopt;
}

std::vector<MacroFact> MacroHistory::facts() const {
  std::vector<MacroFact> facts;
  for (auto [name, change] : ofLibraries)
    if (std::optional fact = factOf(*name, change))
      facts.push_back(*fact);
  std::ranges::sort(facts, {}, &MacroFact::name);
  return facts;
}

std::string MacroHistory::names() const {
  std::string names;
  for (const clang::IdentifierInfo *name : ofLibraries.keys())
    names += (name->getName() + " ").str();
  return names;
}

} // namespace warpcc::cache
