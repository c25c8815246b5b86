#include "driver/DependencyRule.h"

#include "support/Resources.h"

#include <clang/Basic/MakeSupport.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace warpcc {

std::string dependencyRule(const DependencyFile &file, const std::deque<TranslationUnit> &sides) {
  std::string ownHeaders = resourcePath("");
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> paths;
  for (const TranslationUnit &side : sides)
    for (const IncludedFile &included : side.includedFiles())
      if (file.systemHeaders || !(included.isSystem || included.path.starts_with(ownHeaders)))
        paths.insert(included.path);
  std::string rule = llvm::join(file.targets, " ") + ":", phonyRules;
  for (llvm::StringRef path : paths) {
    llvm::SmallString<128> escaped;
    clang::quoteMakeTarget(path, escaped);
    bool isSource = path == paths.front();
    rule += ((isSource ? " " : " \\\n  ") + escaped).str();
    if (file.phonyTargets && !isSource)
      phonyRules += ("\n" + escaped + ":\n").str();
  }
  return rule + "\n" + phonyRules;
}

} // namespace warpcc
