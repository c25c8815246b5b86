#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace warpcc {

/// `warpcc cache warm|fill|stats|clear`
llvm::Expected<int> runCache(llvm::ArrayRef<std::string> args);

} // namespace warpcc
