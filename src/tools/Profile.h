#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace warpcc {

/// `warpcc profile`: runs a CUDA program and reports the GPU time of each kernel.
llvm::Expected<int> runProfile(llvm::ArrayRef<std::string> args);

} // namespace warpcc
