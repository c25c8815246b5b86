#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace warpcc {

/// `warpcc run FILE... [OPTIONS] [-- ARGS...]`. On success the process becomes the program.
llvm::Expected<int> runProgram(llvm::ArrayRef<std::string> args);

} // namespace warpcc
