// On the host a kernel is only a stub that launches it. Clang instantiates the body of a kernel
// template there all the same, and with it every device function that the body calls: for Thrust and
// CUB, much of the host's parse. Here the host's instances get an empty body. The device side still
// instantiates the real one, and reports its errors.
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

namespace warpcc::dialect {

StmtResult instantiateUnlessStub(Sema &sema, Stmt *body,
                                 const MultiLevelTemplateArgumentList &arguments) {
  const auto *function = dyn_cast<FunctionDecl>(sema.CurContext);
  const LangOptions &language = sema.getLangOpts();
  // Relocatable kernels may launch others, which the host has to register. And a function that only
  // the body calls would be reported as unused.
  if (language.CUDAIsDevice || language.GPURelocatableDeviceCode || !function ||
      !function->hasAttr<CUDAGlobalAttr>() || !isa_and_present<CompoundStmt>(body) ||
      !sema.getDiagnostics().isIgnored(diag::warn_unused_function, body->getBeginLoc()))
    return stock::instantiateBody(sema, body, arguments);
  for (ParmVarDecl *parameter : function->parameters())
    parameter->setReferenced();
  return CompoundStmt::Create(sema.Context, {}, FPOptionsOverride(), body->getBeginLoc(),
                              body->getEndLoc());
}

} // namespace warpcc::dialect
