#pragma once

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
}

namespace warpcc {

/// Makes a host module's OpenMP code run on GCC's libgomp. Does nothing where there is none.
llvm::Error lowerOpenMpToGomp(llvm::Module &host);

} // namespace warpcc
