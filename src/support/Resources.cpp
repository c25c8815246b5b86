#include "support/Resources.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace warpcc {

std::string executablePath() { return llvm::sys::fs::getMainExecutable("warpcc", nullptr); }

std::string resourcePath(const llvm::Twine &relative) {
  using llvm::sys::path::parent_path;
  return (parent_path(parent_path(executablePath())) + "/lib/warpcc/" + relative).str();
}

} // namespace warpcc
