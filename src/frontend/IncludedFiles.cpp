#include "frontend/IncludedFiles.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <map>

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace warpcc {

void IncludeCollector::maybeAddDependency(StringRef path, bool, bool isSystem, bool isModuleFile,
                                          bool isMissing) {
  if (!isModuleFile && !isMissing && !path.starts_with("<"))
    add(path, isSystem);
}

std::vector<IncludedFile> IncludeCollector::list(StringRef source) const {
  source = path::remove_leading_dotslash(source);
  llvm::StringMap<llvm::SmallString<0>> realDirectories;
  std::map<std::string, bool> headers;
  for (const auto &file : seen) {
    std::string name = path::remove_leading_dotslash(file.getKey()).str();
    if (file.getValue()) {
      auto [directory, isNew] = realDirectories.try_emplace(path::parent_path(name));
      if (isNew && llvm::sys::fs::real_path(directory->getKey(), directory->getValue()))
        directory->getValue() = directory->getKey();
      name = (directory->getValue() + "/" + path::filename(name)).str();
    }
    headers[name] |= file.getValue();
  }
  headers.erase(source.str());
  std::vector<IncludedFile> files = {{source.str(), false}};
  for (const auto &[name, isSystem] : headers)
    files.push_back({name, isSystem});
  return files;
}

} // namespace warpcc
