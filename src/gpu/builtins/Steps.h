// The steps of `resolveBuiltins`, one to a file.
#pragma once

#include "gpu/GpuOptions.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace warpcc {

/// Turns the prelude's annotations for `__maxnreg__` and `__cluster_dims__` into attributes.
void applyAnnotations(llvm::Module &module);

/// Replaces x86_fp80, which the back end lacks, with `double` in 16 bytes of storage.
void lowerLongDouble(llvm::Module &module);

/// Reads `threadIdx` and its kin from the special registers.
void lowerBuiltinVariables(llvm::Module &module);

/// Turns the prelude's `__warpcc_texture` calls into PTX.
void lowerTextureCalls(llvm::Module &module);

/// Turns `__iAtomicAdd` and its kin into atomic instructions.
void lowerAtomicCalls(llvm::Module &module);

/// Turns conversions between 128-bit integers and floating point into calls of our device library.
void lowerWideConversions(llvm::Module &module);

/// Moves constants that hold the address of a shared variable into the functions that read them.
void localizeSharedAddresses(llvm::Module &module);

/// Links in what the module calls of our device library and of libdevice.
llvm::Error linkDeviceLibraries(llvm::Module &module, const GpuOptions &options);

/// Sets how denormals behave, and makes conversions to integers saturate as nvcc's do.
void applyNumericMode(llvm::Module &module, const NumericMode &mode);

/// Each function that uses `variable` gets a local in its place, which `build` makes at its top.
void replaceWithLocalCopies(llvm::GlobalVariable &variable,
                            llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &)> build);

/// A copy of the list of direct calls, so that the caller may erase them.
inline llvm::SmallVector<llvm::CallInst *> callsTo(llvm::Function &callee) {
  llvm::SmallVector<llvm::CallInst *> calls;
  for (llvm::Use &use : callee.uses())
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(use.getUser()); call && call->isCallee(&use))
      calls.push_back(call);
  return calls;
}

} // namespace warpcc
