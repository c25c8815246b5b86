#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace warpcc {

/// `warpcc devices`: lists the GPUs with their memory and limits, or says why there are none.
llvm::Expected<int> runDevices(llvm::ArrayRef<std::string> args);

} // namespace warpcc
