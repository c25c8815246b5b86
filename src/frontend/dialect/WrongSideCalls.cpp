// Calls from one side to a function that only the other side has.
//
// nvcc chooses an overload without regard to sides, so the host may ask for the return type of a
// device function. It also lets a `__host__ __device__` function call either side, because generic
// code often holds such a call on a path that is never taken. Under nvcc, taking that path is
// undefined; here it stops the program with a message. Any other call across sides is an error.
// The host may take a device function's address, and gets that of a function that stops likewise.
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

#include <clang/AST/ASTLambda.h>
#include <llvm/IR/IRBuilder.h>

namespace warpcc::dialect {

/// The last rank that keeps a function among the candidates. It still loses a tie.
SemaCUDA::CUDAFunctionPreference rankCallee(SemaCUDA &cuda, const FunctionDecl *caller,
                                            const FunctionDecl *callee) {
  SemaCUDA::CUDAFunctionPreference rank = stock::rankCallee(cuda, caller, callee);
  if (rank != SemaCUDA::CFP_Never || callee->hasAttr<CUDAInvalidTargetAttr>())
    return rank;
  return SemaCUDA::CFP_WrongSide;
}

/// To Clang every plain lambda is for both sides. To nvcc it is for those of the code around it.
static const FunctionDecl *sourceOfSpaces(const FunctionDecl *function) {
  while (function && isLambdaCallOperator(function) &&
         SemaCUDA::isImplicitHostDeviceFunction(function))
    function = dyn_cast<FunctionDecl>(function->getParent()->getParent());
  return function;
}

static bool mayCallEitherSide(SemaCUDA &cuda, const FunctionDecl *function) {
  return function && cuda.IdentifyTarget(function) == CUDAFunctionTarget::HostDevice &&
         !function->isDefaulted() &&
         (function->isConstexpr() || !SemaCUDA::isImplicitHostDeviceFunction(function));
}

/// Clang checks each mention of a function alike. For these, the check waits for the call itself.
static bool mayBeNamedByHost(Sema &sema, const FunctionDecl &callee) {
  const FunctionDecl *caller = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  // Loops over ranges and structured bindings make calls that are not written as such.
  return caller && callee.hasAttr<CUDADeviceAttr>() && !callee.hasAttr<CUDAHostAttr>() &&
         callee.getIdentifier() && !callee.isCXXInstanceMember() &&
         !llvm::is_contained({"begin", "end", "get"}, callee.getName()) &&
         sema.CUDA().IdentifyTarget(caller) == CUDAFunctionTarget::Host;
}

bool checkCallFromHost(Sema &sema, const CallExpr &call, FunctionDecl &callee) {
  return !mayBeNamedByHost(sema, callee) ||
         stock::checkCall(sema.CUDA(), call.getCallee()->IgnoreImpCasts()->getExprLoc(), &callee);
}

bool checkCall(SemaCUDA &cuda, SourceLocation location, FunctionDecl *callee) {
  Sema &sema = cuda.SemaRef;
  if (callee->hasAttr<CUDAGlobalAttr>())
    warnOfLongDoubleArguments(sema, *callee);
  if (callee == sema.getASTContext().getcudaConfigureCallDecl()) {
    cuda.DiagIfDeviceCode(location, diag::err_cuda_device_kernel_launch_require_rdc);
    return true;
  }
  if (mayBeNamedByHost(sema, *callee))
    return true;
  FunctionDecl *caller = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  // An instruction of the other side's cannot be compiled at all.
  if (!caller || stock::rankCallee(cuda, caller, callee) != SemaCUDA::CFP_WrongSide ||
      sema.getASTContext().BuiltinInfo.isTSBuiltin(callee->getBuiltinID()) ||
      !mayCallEitherSide(cuda, sourceOfSpaces(caller)))
    return stock::checkCall(cuda, location, callee);

  if (!sema.getLangOpts().CUDAIsDevice || sema.isUnevaluatedContext() ||
      sema.isConstantEvaluatedContext() || hasUncheckedCalls(*sourceOfSpaces(caller)) ||
      !cuda.LocsWithCUDACallDiags.insert({caller, location}).second)
    return true;
  if (std::optional<unsigned> warning =
          dialectWarning(sema.getDiagnostics(), location,
                         "%0 is a __host__ function, so a kernel that reaches this call will stop"))
    cuda.DiagIfDeviceCode(location, *warning) << callee;
  return true;
}

/// A C function has one symbol, whichever side's declaration Clang happened to record for it.
static bool belongsToOtherSide(SemaCUDA &cuda, const FunctionDecl &function) {
  auto isOtherSide = [&](const NamedDecl *declaration) {
    const auto *overload = dyn_cast<FunctionDecl>(declaration);
    return !overload || cuda.IdentifyTarget(overload) == (cuda.getLangOpts().CUDAIsDevice
                                                              ? CUDAFunctionTarget::Host
                                                              : CUDAFunctionTarget::Device);
  };
  return isOtherSide(&function) &&
         (!function.isExternC() ||
          llvm::all_of(
              function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()),
              isOtherSide));
}

static void defineAsFailure(llvm::Function &function, const FunctionDecl &source, bool onDevice) {
  function.deleteBody();
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
  function.setComdat(nullptr);
  function.removeFnAttr(llvm::Attribute::Memory);
  function.removeFnAttr(llvm::Attribute::WillReturn);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", &function));
  // The C++ library's failure paths are everywhere, and a call would cost their kernels registers.
  if (source.isNoReturn()) {
    builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
  } else {
    PresumedLoc place =
        source.getASTContext().getSourceManager().getPresumedLoc(source.getLocation());
    llvm::Type *text = builder.getPtrTy();
    builder.CreateCall(
        function.getParent()->getOrInsertFunction("__assert_fail", builder.getVoidTy(), text, text,
                                                  builder.getInt32Ty(), text),
        {builder.CreateGlobalString(onDevice ? "a kernel calls no __host__ function"
                                             : "the host calls no __device__ function"),
         builder.CreateGlobalString(place.isValid() ? place.getFilename() : ""),
         builder.getInt32(place.isValid() ? place.getLine() : 0),
         builder.CreateGlobalString(source.getQualifiedNameAsString())});
  }
  builder.CreateUnreachable();
}

void defineWrongSideFunctions(const GeneratedModule &generated) {
  for (llvm::Function &function : generated.module) {
    const auto *source = generated.sourceOf<FunctionDecl>(function);
    if (!source || !belongsToOtherSide(generated.sema.CUDA(), *source))
      continue;
    defineAsFailure(function, *source, generated.sema.getLangOpts().CUDAIsDevice);
    // A call that is declared free of effects would be deleted, and its failure with it.
    for (llvm::User *user : function.users())
      if (auto *call = dyn_cast<llvm::CallBase>(user))
        call->setAttributes(call->getAttributes().removeFnAttributes(call->getContext()));
  }
}

} // namespace warpcc::dialect
