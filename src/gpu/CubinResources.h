#pragma once

#include <llvm/ADT/StringMap.h>

namespace warpcc {

struct KernelResources {
  unsigned registerCount = 0, stackBytes = 0;
};

/// Raises the entry for each function in `cubin` to the resources that it uses there.
void readCubinResources(llvm::StringRef cubin, llvm::StringMap<KernelResources> &resources);

} // namespace warpcc
