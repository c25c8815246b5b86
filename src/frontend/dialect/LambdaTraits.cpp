// nvcc's `__nv_is_extended_..._lambda` traits. The prelude (lambdas.h) asks whether a tag is a
// virtual base of the type, and the answer is given here.
#include "frontend/dialect/Hooks.h"

#include <clang/AST/ASTLambda.h>

namespace warpcc::dialect {

/// An extended lambda is one that is marked `__device__` inside a function that the host can run.
static std::optional<CUDAFunctionTarget> targetOfExtendedLambda(SemaCUDA &cuda, QualType type) {
  const CXXRecordDecl *closure = type->getAsCXXRecordDecl();
  if (!closure || !closure->isLambda() ||
      SemaCUDA::isImplicitHostDeviceFunction(closure->getLambdaCallOperator()))
    return std::nullopt;
  const auto *around = dyn_cast<FunctionDecl>(closure->getDeclContext());
  for (const auto *outer = around; outer;
       outer = isLambdaCallOperator(outer) ? dyn_cast<FunctionDecl>(outer->getParent()->getParent())
                                           : nullptr)
    if (!llvm::is_contained({CUDAFunctionTarget::Host, CUDAFunctionTarget::HostDevice},
                            cuda.IdentifyTarget(outer)))
      return std::nullopt;
  return around ? std::optional(cuda.IdentifyTarget(closure->getLambdaCallOperator()))
                : std::nullopt;
}

ExprResult buildTrait(Sema &sema, TypeTrait trait, SourceLocation start,
                      ArrayRef<TypeSourceInfo *> types, SourceLocation end) {
  const CXXRecordDecl *tag =
      trait == BTT_IsVirtualBaseOf ? types[0]->getType()->getAsCXXRecordDecl() : nullptr;
  if (!tag || !tag->getName().starts_with("__warpcc_") || types[1]->getType()->isDependentType())
    return stock::buildTrait(sema, trait, start, types, end);
  CUDAFunctionTarget asked = tag->getName() == "__warpcc_device_lambda"
                                 ? CUDAFunctionTarget::Device
                                 : CUDAFunctionTarget::HostDevice;
  bool answer = targetOfExtendedLambda(sema.CUDA(), types[1]->getType()) == asked;
  return sema.ActOnCXXBoolLiteral(start, answer ? tok::kw_true : tok::kw_false);
}

} // namespace warpcc::dialect
