// The two sides of a source are parsed apart, and are joined by the symbols of their kernels.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang

namespace llvm {
class Module;
}

namespace warpcc {

/// One side's view of a kernel that it defines.
struct KernelSignature {
  /// The symbol in the device code.
  std::string symbol;
  /// A symbol counts the lambdas before each of its own, which can differ between the sides. This
  /// identifies them by their source locations. It is empty for a kernel without lambdas.
  std::string lambdaIdentity;
  std::string location;
  llvm::SmallVector<uint64_t> parameterSizes;
  /// On the host: code that warpcc does not compile may launch the kernel by its address.
  bool mayEscape = false;
};

std::vector<KernelSignature> collectKernelSignatures(clang::ASTContext &context,
                                                     clang::CodeGenerator &generator);

/// Gives each of the device's kernels with lambdas the symbol that the host launches it by.
void adoptHostSymbols(llvm::Module &device, llvm::MutableArrayRef<KernelSignature> deviceKernels,
                      llvm::ArrayRef<KernelSignature> hostKernels);

/// A message for each kernel whose parameters have other sizes on the device than on the host.
std::vector<std::string> findLayoutMismatches(llvm::ArrayRef<KernelSignature> deviceKernels,
                                              llvm::ArrayRef<KernelSignature> hostKernels);

} // namespace warpcc
