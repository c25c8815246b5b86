#pragma once

namespace llvm {
class PassBuilder;
}

namespace warpcc {

/// Lets `builder` parse the names of our function passes in a pipeline.
void registerPasses(llvm::PassBuilder &builder);

} // namespace warpcc
