#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace warpcc {

/// `warpcc lsp`: a language server on the standard input and output.
llvm::Expected<int> runLsp(llvm::ArrayRef<std::string> args);

} // namespace warpcc
