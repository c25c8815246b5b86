// Liberties with pointers that come from C, and that nvcc leaves to device code.
//
//   memory + 16        on a void *, counts bytes
//   pointer > 0        compares with null
//   (unsigned)pointer  keeps the low bits
//
// Where a template only asks whether one of these is valid, it stays invalid.
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

namespace warpcc::dialect {

static Expr *castTo(Sema &sema, QualType type, Expr *value) {
  SourceLocation start = value->getBeginLoc();
  ExprResult cast = stock::buildCast(
      sema, start, sema.getASTContext().getTrivialTypeSourceInfo(type, start), start, value);
  return cast.isUsable() ? cast.get() : value;
}

ExprResult buildCast(Sema &sema, SourceLocation start, TypeSourceInfo *written, SourceLocation end,
                     Expr *value) {
  ASTContext &context = sema.getASTContext();
  QualType from = value->getType(), to = written->getType();
  if ((from->isPointerType() || from->isArrayType()) && to->isIntegralType(context) &&
      !to->isBooleanType() && context.getTypeSize(to) < context.getTypeSize(context.VoidPtrTy) &&
      !sema.isSFINAEContext())
    value = castTo(sema, context.getUIntPtrType(), value);
  return trustAlignment(sema, stock::buildCast(sema, start, written, end, value));
}

using OperatorBuilder = llvm::function_ref<ExprResult(Expr *left, Expr *right)>;

static ExprResult countBytes(Sema &sema, bool assigns, Expr *left, Expr *right,
                             OperatorBuilder build) {
  ASTContext &context = sema.getASTContext();
  QualType untyped = (left->getType()->isVoidPointerType() ? left : right)->getType();
  auto asBytes = [&](Expr *operand, bool isAssigned) {
    if (!operand->getType()->isVoidPointerType())
      return operand;
    QualType bytes = context.getQualifiedType(context.getPointerType(context.CharTy),
                                              operand->getType().getQualifiers());
    return castTo(sema, isAssigned ? context.getLValueReferenceType(bytes) : bytes, operand);
  };
  ExprResult result = build(asBytes(left, assigns), asBytes(right, false));
  if (result.isUsable() && result.get()->getType()->isPointerType())
    return castTo(sema, untyped, result.get());
  return result;
}

static ExprResult buildLeniently(Sema &sema, BinaryOperatorKind kind, Expr *left, Expr *right,
                                 OperatorBuilder build) {
  QualType leftType = left->getType(), rightType = right->getType();
  if (!(leftType->isPointerType() || rightType->isPointerType()) || leftType->isDependentType() ||
      rightType->isDependentType() || leftType->isOverloadableType() ||
      rightType->isOverloadableType() || sema.isSFINAEContext())
    return build(left, right);

  bool assigns = kind == BO_AddAssign || kind == BO_SubAssign;
  if ((assigns || BinaryOperator::isAdditiveOp(kind)) &&
      (leftType->isVoidPointerType() || rightType->isVoidPointerType()))
    return countBytes(sema, assigns, left, right, build);
  if (BinaryOperator::isRelationalOp(kind) && leftType->isPointerType() &&
      right->isNullPointerConstant(sema.getASTContext(), Expr::NPC_ValueDependentIsNotNull))
    right = castTo(sema, leftType, right);
  return build(left, right);
}

/// Those that do not matter here count as a comma.
static BinaryOperatorKind operatorOf(tok::TokenKind token) {
  static constexpr std::pair<tok::TokenKind, BinaryOperatorKind> known[] = {
      {tok::plus, BO_Add},
      {tok::minus, BO_Sub},
      {tok::plusequal, BO_AddAssign},
      {tok::minusequal, BO_SubAssign},
      {tok::less, BO_LT},
      {tok::lessequal, BO_LE},
      {tok::greater, BO_GT},
      {tok::greaterequal, BO_GE}};
  for (auto [spelling, kind] : known)
    if (spelling == token)
      return kind;
  return BO_Comma;
}

ExprResult parseOperator(Sema &sema, Scope *scope, SourceLocation location, tok::TokenKind token,
                         Expr *left, Expr *right) {
  return buildLeniently(sema, operatorOf(token), left, right, [&](Expr *left, Expr *right) {
    return stock::parseOperator(sema, scope, location, token, left, right);
  });
}

ExprResult instantiateOperator(Sema &sema, Scope *scope, SourceLocation location,
                               BinaryOperatorKind kind, Expr *left, Expr *right, bool isFold) {
  return buildLeniently(sema, kind, left, right, [&](Expr *left, Expr *right) {
    return stock::instantiateOperator(sema, scope, location, kind, left, right, isFold);
  });
}

} // namespace warpcc::dialect
