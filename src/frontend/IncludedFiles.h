#pragma once

#include "frontend/TranslationUnit.h"

#include <clang/Frontend/Utils.h>

namespace warpcc {

class IncludeCollector : public clang::DependencyCollector {
public:
  void add(llvm::StringRef path, bool isSystem) { seen.try_emplace(path, isSystem); }

  /// The source, then the headers by name. The order in which they were met, and the path that a
  /// system header was first reached by, depend on what was cached.
  std::vector<IncludedFile> list(llvm::StringRef source) const;

private:
  bool needSystemDependencies() override { return true; }
  void maybeAddDependency(llvm::StringRef path, bool, bool isSystem, bool isModuleFile,
                          bool isMissing) override;

  llvm::StringMap<bool> seen;
};

} // namespace warpcc
