#pragma once

#include "cpu/Lowering.h"
#include "runtime/cpu/SimdGroupAbi.h"

#include <llvm/Target/TargetMachine.h>

namespace warpcc::cpu {

/// A VectorForm on its way to the runtime. It has one of the two functions.
struct VectorCode {
  llvm::Function *runBlocks = nullptr, *runSimdGroup = nullptr;
  VectorForm form{};

  llvm::Function &function() const { return runBlocks ? *runBlocks : *runSimdGroup; }
};

struct VectorKernel {
  llvm::StringRef name;
  llvm::Function *entry; ///< Runs one thread, and stays as it is.
  unsigned instructions;
  std::vector<VectorCode> codes; ///< Best first.
  std::string obstacle; ///< If there are none: the rest of a sentence that begins with "it".
};

/// Gives the kernels their forms. The module must have been retargeted.
void vectorize(Lowering &lowering, llvm::TargetMachine &machine,
               llvm::MutableArrayRef<VectorKernel> kernels);

} // namespace warpcc::cpu
