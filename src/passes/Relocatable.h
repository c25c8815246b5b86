#pragma once

#include <llvm/IR/Module.h>

namespace warpcc {

constexpr llvm::StringLiteral relocatableFlag = "warpcc-relocatable";

inline void markRelocatable(llvm::Module &module) {
  module.addModuleFlag(llvm::Module::Max, relocatableFlag, 1);
}

/// A relocatable module is only part of the device program: code that no pass sees may call its
/// functions and use its variables.
inline bool isRelocatable(const llvm::Module &module) {
  return module.getModuleFlag(relocatableFlag) != nullptr;
}

} // namespace warpcc
