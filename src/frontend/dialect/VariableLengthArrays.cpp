// GCC lets an array of run-time length have an initialiser, and Clang does not.
//
//   int a[n] = {7};   becomes   int a[n]; memset(a, 0, sizeof a), a[0] = 7;
#include "frontend/dialect/Hooks.h"

namespace warpcc::dialect {

static bool isAllZero(const Expr *value, const ASTContext &context) {
  if (const auto *list = dyn_cast<InitListExpr>(value))
    return all_of(list->inits(), [&](const Expr *item) { return isAllZero(item, context); });
  if (const auto *text = dyn_cast<StringLiteral>(value))
    return text->getLength() == 0;
  Expr::EvalResult result;
  if (!value->EvaluateAsRValue(result, context) || result.HasSideEffects)
    return false;
  return (result.Val.isInt() && result.Val.getInt().isZero()) ||
         (result.Val.isFloat() && result.Val.getFloat().isPosZero()) ||
         (result.Val.isLValue() && result.Val.isNullPointer());
}

/// The statements above as one expression, or an error that has been reported.
static ExprResult fill(Sema &sema, VarDecl &array, ArrayRef<Expr *> items) {
  SourceLocation place = array.getLocation();
  auto whole = [&] { return sema.BuildDeclRefExpr(&array, array.getType(), VK_LValue, place); };
  auto number = [&](size_t value) { return sema.ActOnIntegerConstant(place, value).get(); };
  Expr *arguments[] = {whole(), number(0),
                       sema.CreateUnaryExprOrTypeTraitExpr(whole(), place, UETT_SizeOf).get()};
  ExprResult all = sema.BuildBuiltinCallExpr(place, Builtin::BI__builtin_memset, arguments);
  for (auto [index, item] : enumerate(items)) {
    Expr *element =
        sema.CreateBuiltinArraySubscriptExpr(whole(), place, number(index), place).get();
    ExprResult store = sema.CreateBuiltinBinOp(item->getBeginLoc(), BO_Assign, element, item);
    if (store.isInvalid())
      return store;
    all = sema.CreateBuiltinBinOp(place, BO_Comma, all.get(), store.get());
  }
  return all;
}

void addInitializer(Sema &sema, Decl *declaration, Expr *initializer, bool isDirect) {
  ASTContext &context = sema.getASTContext();
  auto *array = dyn_cast_or_null<VarDecl>(declaration);
  if (!array || !array->getType()->isVariableArrayType() || !array->hasLocalStorage() ||
      !isa<InitListExpr, StringLiteral>(initializer))
    return stock::addInitializer(sema, declaration, initializer, isDirect);
  if (array->isTemplated())
    return array->setInit(initializer);

  QualType element = context.getAsArrayType(array->getType())->getElementType();
  auto *list = dyn_cast<InitListExpr>(initializer);
  bool isZero = isAllZero(initializer, context);
  QualType innermost = context.getBaseElementType(element);
  if (!innermost.isTrivialType(context) || innermost.hasQualifiers() ||
      !(isZero || (list && element->isScalarType())))
    return stock::addInitializer(sema, declaration, initializer, isDirect);

  ExprResult stores = fill(sema, *array, isZero ? ArrayRef<Expr *>() : list->inits());
  if (stores.isInvalid())
    return array->setInvalidDecl();
  Expr *filled = BinaryOperator::Create(
      context, stores.get(), new (context) NoInitExpr(array->getType()), BO_Comma, array->getType(),
      VK_PRValue, OK_Ordinary, initializer->getBeginLoc(), {});
  array->setInit(sema.MaybeCreateExprWithCleanups(filled));
}

} // namespace warpcc::dialect
