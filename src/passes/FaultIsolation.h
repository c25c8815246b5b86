#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringSet.h>

#include <string>
#include <utility>

namespace warpcc {

/// Tracks optional work, such as a kernel's variants, so that a compile that crashes in such work
/// can start again without it.
struct FaultIsolation {
  /// The work in progress, as `OUTER$INNER`. A crash leaves it set.
  std::string activeWork;
  llvm::StringSet<> excludedWork;

  /// Runs `work` unless it is excluded, and returns whether it ran.
  bool runUnlessExcluded(llvm::StringRef name, llvm::function_ref<void()> work) {
    std::string qualifiedName = activeWork.empty() ? name.str() : activeWork + "$" + name.str();
    if (excludedWork.contains(qualifiedName))
      return false;
    std::string outerWork = std::exchange(activeWork, qualifiedName);
    work();
    activeWork = outerWork;
    return true;
  }
};

} // namespace warpcc
