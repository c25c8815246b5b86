// Clang states facts in the IR that follow from the C++ standard, and that nvcc and GCC do not use.
// Programs that work under those compilers break the rules, so these facts are removed:
//
//   dereferenceable   `select(p != nullptr, *p)` would load from null ahead of its test
//   nonnull           on the device, `&reference == nullptr` would be false
//   a bool is 0 or 1  a bool that cudaMemset has set to 0xff would be neither true nor false
//
// docs/dialect.md lists the facts that remain, with the reasons.
#include "frontend/dialect/Steps.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace warpcc::dialect {

template <class FunctionOrCall>
static void removeAttributes(FunctionOrCall &subject, const llvm::AttributeMask &mask) {
  subject.removeRetAttrs(mask);
  for (unsigned index = 0; index < subject.arg_size(); ++index)
    subject.removeParamAttrs(index, mask);
}

/// Clang reads a bool by truncating its byte. nvcc and GCC compare the byte with zero, and convert or
/// copy it as it is: nvcc as signed, and GCC as unsigned.
static void readBoolAsByte(llvm::LoadInst &load, bool isSigned) {
  load.setMetadata(llvm::LLVMContext::MD_range, nullptr);
  auto *truncation = load.hasOneUse() ? dyn_cast<llvm::TruncInst>(load.user_back()) : nullptr;
  if (!truncation || !truncation->getType()->isIntegerTy(1))
    return;
  llvm::IRBuilder<> builder(truncation);
  for (llvm::User *user : make_early_inc_range(truncation->users())) {
    if (!isa<llvm::ZExtInst, llvm::UIToFPInst>(user))
      continue;
    user->replaceAllUsesWith(builder.CreateCast(
        llvm::CastInst::getCastOpcode(&load, isSigned, user->getType(), isSigned), &load,
        user->getType()));
    cast<llvm::Instruction>(user)->eraseFromParent();
  }
  truncation->replaceAllUsesWith(builder.CreateIsNotNull(&load));
  truncation->eraseFromParent();
}

void removeUnsafeAssumptions(const GeneratedModule &generated) {
  bool isDevice = generated.sema.getLangOpts().CUDAIsDevice;
  llvm::AttributeMask mask;
  mask.addAttribute(llvm::Attribute::Dereferenceable);
  mask.addAttribute(llvm::Attribute::DereferenceableOrNull);
  if (isDevice)
    mask.addAttribute(llvm::Attribute::NonNull);
  for (llvm::Function &function : generated.module) {
    if (!function.isIntrinsic())
      removeAttributes(function, mask);
    llvm::SmallVector<llvm::LoadInst *> byteLoads;
    for (llvm::Instruction &instruction : instructions(function)) {
      if (auto *call = dyn_cast<llvm::CallBase>(&instruction))
        removeAttributes(*call, mask);
      auto *load = dyn_cast<llvm::LoadInst>(&instruction);
      if (load && isDevice)
        load->setMetadata(llvm::LLVMContext::MD_nonnull, nullptr);
      if (load && load->getType()->isIntegerTy(8))
        byteLoads.push_back(load);
    }
    for (llvm::LoadInst *load : byteLoads)
      readBoolAsByte(*load, /*isSigned=*/isDevice);
  }
}

} // namespace warpcc::dialect
