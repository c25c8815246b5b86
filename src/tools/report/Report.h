#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace warpcc {

/// `warpcc report`: what each kernel uses, and what slows it.
llvm::Expected<int> runReport(llvm::ArrayRef<std::string> args);

} // namespace warpcc
