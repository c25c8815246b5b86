// Statements that nvcc allows in device code, and Clang does not.
#include "frontend/dialect/Hooks.h"

namespace warpcc::dialect {

/// A `case` may follow the initialisation of a plain variable, which is then left unset. GCC would
/// object, but never sees device code. So those initialisers are hidden while Clang checks.
void checkJumps(Sema &sema, Stmt *body) {
  CUDAFunctionTarget target = sema.CUDA().CurrentTarget();
  SmallVector<std::pair<Stmt **, Stmt *>> hidden;
  if (target == CUDAFunctionTarget::Device || target == CUDAFunctionTarget::Global)
    for (Decl *local : sema.CurContext->decls())
      if (auto *variable = dyn_cast<VarDecl>(local);
          variable && !isa<ParmVarDecl>(variable) && variable->hasInit() &&
          variable->getType().isTriviallyCopyableType(sema.getASTContext())) {
        Stmt **initializer = variable->getInitAddress();
        hidden.emplace_back(initializer, std::exchange(*initializer, nullptr));
      }
  stock::checkJumps(sema, body);
  for (auto [place, initializer] : hidden)
    *place = initializer;
}

/// A constexpr function may refuse its arguments with `throw`. On the device, that traps.
SemaBase::SemaDiagnosticBuilder reportIfOnDevice(SemaCUDA &cuda, SourceLocation location,
                                                 unsigned id) {
  FunctionDecl *function = cuda.SemaRef.getCurFunctionDecl(/*AllowLambda=*/true);
  if (id == diag::err_cuda_device_exceptions && function && function->isConstexprSpecified())
    return {SemaBase::SemaDiagnosticBuilder::K_Nop, location, id, function, cuda.SemaRef};
  return stock::reportIfOnDevice(cuda, location, id);
}

/// Without relocatable code, a `__host__ __device__` function may hold a launch as long as no
/// kernel calls it. Clang allows that only where it inferred the spaces, so they pass for inferred.
/// `checkCall` reports the launch if the device does reach it.
ExprResult buildLaunchConfiguration(SemaCUDA &cuda, Scope *scope, SourceLocation start,
                                    MultiExprArg arguments, SourceLocation end) {
  SmallVector<Attr *> stated;
  if (cuda.CurrentTarget() == CUDAFunctionTarget::HostDevice && cuda.SemaRef.getCurFunctionDecl())
    for (Attr *attribute : cuda.SemaRef.getCurFunctionDecl(/*AllowLambda=*/true)->attrs())
      if (isa<CUDAHostAttr, CUDADeviceAttr>(attribute) && !attribute->isImplicit())
        stated.push_back(attribute);
  for (Attr *attribute : stated)
    attribute->setImplicit(true);
  ExprResult configuration = stock::buildLaunchConfiguration(cuda, scope, start, arguments, end);
  for (Attr *attribute : stated)
    attribute->setImplicit(false);
  return configuration;
}

} // namespace warpcc::dialect
