#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace warpcc {

/// Fails for a name or an initialiser that PTX cannot express, on which the back end would abort.
llvm::Error checkSymbolsForPtx(const llvm::Module &module);

} // namespace warpcc
