#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace warpcc {

/// `warpcc doc`: answers from the reference, or writes all of it as one page.
llvm::Expected<int> runDoc(llvm::ArrayRef<std::string> args);

} // namespace warpcc
