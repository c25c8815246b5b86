#pragma once

#include "cpu/Lowering.h"

#include <llvm/Target/TargetMachine.h>

namespace warpcc::cpu {

/// LLVM's x86 back end. It uses AVX2 and FMA if this machine has them, and more if the options ask.
std::unique_ptr<llvm::TargetMachine> createHostMachine(const CpuOptions &options);

/// Drops what functions say about the GPU that they were meant for.
void forgetGpuProcessor(llvm::Module &module);

/// Makes the module one for `machine`, and withdraws what it claims about functions that now call
/// the runtime.
void retarget(Lowering &lowering, llvm::TargetMachine &machine);

std::string emitObject(llvm::Module &module, llvm::TargetMachine &machine);

/// What a VectorForm may use if it says that it needs AVX-512.
constexpr llvm::StringRef avx512Features[] = {"avx512f", "avx512bw", "avx512dq", "avx512vl"};

/// Whether kernels may also get such a form, for the program to choose when it runs.
bool offersAvx512(const CpuOptions &options);

} // namespace warpcc::cpu
