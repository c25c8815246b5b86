#pragma once

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
}

namespace warpcc {

/// Where a host object keeps its `VariantTable`. It is filled in after code generation, so the host
/// need not wait for the device's optimiser.
constexpr llvm::StringLiteral variantSection = ".warpcc_variants";

/// Routes each kernel's stub, and each runtime call that names a kernel, through the guard
/// (runtime/launch), and adds the guard's code.
llvm::Error guardLaunches(llvm::Module &host);

} // namespace warpcc
