#pragma once

#include <llvm/IR/Function.h>

namespace warpcc {

/// Keeps InferAddressSpaces from casting null, or another integer, to shared, constant or local
/// memory. Returns the `freeze` instructions that stand for those constants.
llvm::SmallVector<llvm::Instruction *> hideIntegerPointers(llvm::Function &function);

/// Recomputes in 64 bits each generic pointer that comes from a 32-bit address that may have wrapped.
/// With `isFinal`, a later InferAddressSpaces cannot undo that.
bool rebuildGenericPointers(llvm::Function &function, bool isFinal);

/// Orders 32-bit addresses as signed, so that one just below offset 0 is less than the others.
bool compareShortAddressesAsSigned(llvm::Function &function);

} // namespace warpcc
