// nvcc takes `*(float4 *)&tile[i]` for one access of 16 bytes, which faults unless `i` is a multiple
// of 4. Clang looks through the cast and claims only the alignment of `tile`, so it makes four
// accesses, or sixteen for an array of bytes. Here the operand becomes `+&tile[i]`: the same pointer,
// of no known origin. AlignObjects.cpp then aligns `tile` itself.
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

namespace warpcc::dialect {

static bool needsMoreAlignment(ASTContext &context, QualType to, QualType from) {
  return to->isObjectType() && !from->isFunctionType() &&
         (to->isIncompleteType() || from->isIncompleteType() ||
          context.getTypeAlign(to) > context.getTypeAlign(from));
}

ExprResult trustAlignment(Sema &sema, ExprResult built) {
  auto *cast = dyn_cast_or_null<ExplicitCastExpr>(built.isUsable() ? built.get() : nullptr);
  if (!cast || !sema.getLangOpts().CUDAIsDevice || !sema.CurContext->isFunctionOrMethod() ||
      cast->isInstantiationDependent() || sema.isUnevaluatedContext())
    return built;
  ASTContext &context = sema.getASTContext();
  Expr *operand = cast->getSubExpr();
  SourceLocation start = operand->getBeginLoc();
  auto apply = [&](UnaryOperatorKind kind, Expr *value, QualType type) {
    return UnaryOperator::Create(context, value, kind, type,
                                 kind == UO_Deref ? VK_LValue : VK_PRValue, OK_Ordinary, start,
                                 /*CanOverflow=*/false, FPOptionsOverride());
  };
  QualType from = operand->getType(), to = cast->getType();
  if (cast->getCastKind() == CK_BitCast && from->isPointerType() && to->isPointerType() &&
      needsMoreAlignment(context, to->getPointeeType(), from->getPointeeType())) {
    cast->setSubExpr(apply(UO_Plus, operand, from));
  } else if (cast->getCastKind() == CK_LValueBitCast && operand->isLValue() &&
             operand->getObjectKind() == OK_Ordinary && needsMoreAlignment(context, to, from)) {
    QualType pointer = context.getPointerType(to);
    Expr *address = ImplicitCastExpr::Create(
        context, pointer, CK_BitCast, apply(UO_AddrOf, operand, context.getPointerType(from)),
        nullptr, VK_PRValue, FPOptionsOverride());
    cast->setSubExpr(apply(UO_Deref, apply(UO_Plus, address, pointer), to));
  }
  return built;
}

ExprResult parseNamedCast(Sema &sema, SourceLocation start, tok::TokenKind kind,
                          SourceLocation less, Declarator &written, SourceLocation greater,
                          SourceLocation open, Expr *value, SourceLocation close) {
  return trustAlignment(
      sema, stock::parseNamedCast(sema, start, kind, less, written, greater, open, value, close));
}

ExprResult buildNamedCast(Sema &sema, SourceLocation start, tok::TokenKind kind,
                          TypeSourceInfo *written, Expr *value, SourceRange angles,
                          SourceRange parentheses) {
  return trustAlignment(
      sema, stock::buildNamedCast(sema, start, kind, written, value, angles, parentheses));
}

} // namespace warpcc::dialect
