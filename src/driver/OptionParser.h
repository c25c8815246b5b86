#pragma once

#include "driver/Options.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace warpcc {

/// Reads a command line, without the program's name, by the option table. As under nvcc,
/// NVCC_CCBIN, NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS add to it.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> args);

} // namespace warpcc
