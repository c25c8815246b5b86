// nvcc ignores a `#pragma unroll` whose count is not positive. Templates use that to leave a loop
// to the compiler: `#pragma unroll(Full ? N : -1)`.
#include "frontend/dialect/Hooks.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace warpcc::dialect {

static bool isIgnoredCount(const Expr *count, const ASTContext &context) {
  std::optional<llvm::APSInt> value =
      count && !count->isValueDependent() ? count->getIntegerConstantExpr(context) : std::nullopt;
  return value && (!value->isStrictlyPositive() || value->getActiveBits() > 31);
}

/// The parser drops a hint that this rejects. An instantiation would keep it, so there it is let
/// through, and dropped when the statement is rebuilt.
bool rejectsLoopHint(Sema &sema, Expr *count, SourceLocation location, bool isUnroll) {
  if (!isUnroll || count->isValueDependent() || !count->isIntegerConstantExpr(sema.getASTContext()))
    return stock::rejectsLoopHint(sema, count, location, isUnroll);
  return !sema.inTemplateInstantiation() && isIgnoredCount(count, sema.getASTContext());
}

StmtResult buildAttributed(Sema &sema, SourceLocation location, ArrayRef<const Attr *> attributes,
                           Stmt *statement) {
  auto kept = llvm::filter_to_vector(attributes, [&](const Attr *attribute) {
    const auto *hint = dyn_cast<LoopHintAttr>(attribute);
    return !hint || !isIgnoredCount(hint->getValue(), sema.getASTContext());
  });
  return kept.empty() ? statement : stock::buildAttributed(sema, location, kept, statement);
}

} // namespace warpcc::dialect
