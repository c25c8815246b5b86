#pragma once

#include "driver/HostFlags.h"
#include "driver/Toolkit.h"

namespace warpcc {

/// How one file is read.
struct Recipe {
  /// Where relative paths in the flags start.
  std::string directory;
  /// For warpcc: one architecture, and no input or output.
  Arguments flags;
  bool isCuda = true;

  bool operator==(const Recipe &) const = default;
};

/// Makes a recipe of nvcc's arguments, and the flags that the server was started with.
/// An editor should work even where a build would not, so
/// options that warpcc refuses are left out, as are architectures that the toolkit lacks.
Recipe recipeFrom(llvm::ArrayRef<std::string> arguments, const Arguments &usersFlags,
                  const std::string &directory, llvm::StringRef path, const Toolkit &toolkit);

/// C or C++, by its name.
bool isPlainSource(llvm::StringRef path);

class Translator {
public:
  Translator(const Toolkit &toolkit, Workspace &workspace)
      : toolkit(toolkit), workspace(workspace) {}

  /// The command line with which clangd reads `path` as warpcc would.
  Arguments clangdCommand(const Recipe &recipe, const std::string &path);

private:
  const Toolkit &toolkit;
  Workspace &workspace;
  std::map<std::pair<std::string, Arguments>, HostFlags> translated;
};

} // namespace warpcc
