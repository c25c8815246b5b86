// C++ leaves the order of a call's arguments open. On x86-64, GCC evaluates them from right to left,
// and so the results of `Vector(rand(), rand())` under nvcc depend on that. Device code keeps Clang's
// left-to-right order, which is also nvcc's.
#include "frontend/Parse.h"
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

namespace warpcc::dialect {

void emitArguments(CodeGen::CodeGenFunction &function, CodeGen::CallArgList &values,
                   const void *prototype, CallExpr::const_arg_range arguments, const Decl *callee,
                   unsigned skippedParameterCount, EvaluationOrder order) {
  if (order == EvaluationOrder::Default && isHostCodeForGcc(getRunningCompiler()))
    order = EvaluationOrder::RightToLeft;
  stock::emitArguments(function, values, prototype, arguments, callee, skippedParameterCount,
                       order);
}

/// In `a + b`, GCC treats the object of a member operator as one more argument. Clang evaluates the
/// object last only for assignments, so it is given the call as one.
void *emitMemberOperator(void *result, CodeGen::CodeGenFunction &function,
                         const CXXOperatorCallExpr *call, const CXXMethodDecl *method,
                         ReturnValueSlotBytes slot, llvm::CallBase **instruction) {
  bool isUnordered =
      call->isComparisonOp() || llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash,
                                                    OO_Percent, OO_Amp, OO_Pipe, OO_Caret},
                                                   call->getOperator());
  if (isUnordered && call->getNumArgs() == 2 && isHostCodeForGcc(getRunningCompiler())) {
    auto *original = const_cast<CXXOperatorCallExpr *>(call);
    call = CXXOperatorCallExpr::Create(
        method->getASTContext(), OO_PlusEqual, original->getCallee(), {original->getArgs(), 2},
        call->getType(), call->getValueKind(), call->getOperatorLoc(), call->getFPFeatures());
  }
  return stock::emitMemberOperator(result, function, call, method, slot, instruction);
}

} // namespace warpcc::dialect
