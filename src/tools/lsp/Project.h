#pragma once

#include "tools/lsp/Recipe.h"

#include <llvm/Support/Chrono.h>

#include <map>

namespace warpcc {

/// The recipes of a user's files: from the nearest `compile_commands.json`, else from the files
/// around them. Plain C and C++ that nvcc does not compile is left to clangd.
class Project {
public:
  /// `flags` are added to every recipe. `databaseDirectory` may be empty.
  Project(const Toolkit &toolkit, Arguments flags, std::string databaseDirectory);

  /// Reads the database that serves `path`. Returns the recipes that are new or have changed.
  llvm::Expected<std::map<std::string, Recipe>> refresh(llvm::StringRef path);

  std::optional<Recipe> recipeFor(const std::string &path, llvm::StringRef text) const;

  struct Includer {
    std::string path;
    /// Its text up to the `#include`.
    std::string opening;
  };
  /// A CUDA source that includes `path` directly, if `path` is not compiled in its own right.
  std::optional<Includer> includerOf(const std::string &path) const;

private:
  std::string databaseFor(llvm::StringRef path) const;

  const Toolkit &toolkit;
  Arguments flags;
  std::string databaseDirectory;
  std::map<std::string, llvm::sys::TimePoint<>> databases;
  std::map<std::string, Recipe> recipes;
};

} // namespace warpcc
