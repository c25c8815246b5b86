// Calls that mean more to nvcc than to Clang.
//
//   const int tiles = ceil(n / 32.0);     ceil and abs of a constant are constants
//   log("%s", object);                    `...` takes any object, as a pointer to a copy
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

#include <clang/Basic/Builtins.h>

namespace warpcc::dialect {

/// Clang writes `(__builtin_trap(), copy)` for an object that C could not pass. The copy alone is
/// passed as GCC passes it.
static void dropTraps(MutableArrayRef<Expr *> arguments) {
  for (Expr *&argument : arguments) {
    const auto *comma = dyn_cast<BinaryOperator>(argument);
    const auto *trap = comma ? dyn_cast<CallExpr>(comma->getLHS()) : nullptr;
    if (trap && trap->getBuiltinCallee() == Builtin::BI__builtin_trap &&
        trap->getBeginLoc() == comma->getOperatorLoc())
      argument = comma->getRHS();
  }
}

/// For constructors and `operator new`.
bool gatherArguments(Sema &sema, SourceLocation location, FunctionDecl *callee,
                     const FunctionProtoType *type, unsigned first, ArrayRef<Expr *> written,
                     SmallVectorImpl<Expr *> &converted, VariadicCallType kind, bool allowsExplicit,
                     bool isList) {
  bool failed = stock::gatherArguments(sema, location, callee, type, first, written, converted,
                                       kind, allowsExplicit, isList);
  if (!failed)
    dropTraps(converted);
  return failed;
}

static bool isLibraryFunction(const FunctionDecl &function, ArrayRef<StringRef> names) {
  return function.getIdentifier() && llvm::is_contained(names, function.getName()) &&
         (function.isExternC() || function.isInStdNamespace()) &&
         function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation());
}

/// The value of `call` as a literal, if nvcc would know it.
static Expr *foldMath(ASTContext &context, const CallExpr &call, const FunctionDecl &callee) {
  bool isCeil = isLibraryFunction(callee, {"ceil", "ceilf"});
  Expr::EvalResult argument;
  if ((!isCeil && !isLibraryFunction(callee, {"abs", "labs", "llabs"})) || call.getNumArgs() != 1 ||
      call.isInstantiationDependent() || !call.getArg(0)->EvaluateAsRValue(argument, context) ||
      argument.HasSideEffects || argument.HasUndefinedBehavior)
    return nullptr;
  QualType type = call.getType();
  const APValue &value = argument.Val;
  if (!isCeil)
    return value.isInt() && type->isSignedIntegerType() && !value.getInt().isMinSignedValue()
               ? IntegerLiteral::Create(context, value.getInt().abs(), type, call.getBeginLoc())
               : nullptr;
  if (!type->isRealFloatingType() || !(value.isInt() || value.isFloat()))
    return nullptr;
  llvm::APFloat result =
      value.isFloat() ? value.getFloat() : llvm::APFloat(context.getFloatTypeSemantics(type));
  if (value.isInt())
    result.convertFromAPInt(value.getInt(), value.getInt().isSigned(),
                            llvm::RoundingMode::NearestTiesToEven);
  result.roundToIntegral(llvm::RoundingMode::TowardPositive);
  return FloatingLiteral::Create(context, result, /*isexact=*/true, type, call.getBeginLoc());
}

ExprResult finishCall(Sema &sema, ExprResult built) {
  auto *call = built.isUsable() ? dyn_cast<CallExpr>(built.get()->IgnoreImplicit()) : nullptr;
  if (!call)
    return built;
  dropTraps({call->getArgs(), call->getNumArgs()});
  FunctionDecl *callee = call->getDirectCallee();
  if (!callee)
    return built;
  if (!checkCallFromHost(sema, *call, *callee))
    return ExprError();
  // In a signature the call is mangled. The cast keeps a zero from passing for a null pointer.
  Expr *value = sema.isUnevaluatedContext() ? nullptr : foldMath(sema.Context, *call, *callee);
  if (!value)
    return built;
  return sema.BuildCStyleCastExpr(
      call->getBeginLoc(),
      sema.Context.getTrivialTypeSourceInfo(value->getType(), call->getBeginLoc()),
      call->getEndLoc(), value);
}

} // namespace warpcc::dialect
