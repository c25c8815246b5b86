#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

#include <array>

namespace warpcc {

struct LaunchShape {
  std::array<unsigned, 3> block = {1, 1, 1};
  /// Dynamic shared memory, or nothing if it is only known at run time.
  std::optional<unsigned> sharedBytes = 0;

  unsigned threads() const { return block[0] * block[1] * block[2]; }
};

/// For each kernel that the unoptimised host code launches with a constant block, the first such
/// launch.
llvm::StringMap<LaunchShape> findLaunchShapes(const llvm::Module &host);

} // namespace warpcc
