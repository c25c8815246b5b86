#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace warpcc {

/// Replaces the contents of the section that has one of these names, if the host object has one.
/// Adding the device's results afterwards lets host code generation run while ptxas does.
llvm::Error fillSection(std::string &object, llvm::ArrayRef<llvm::StringRef> names,
                        llvm::StringRef contents);

} // namespace warpcc
