// Types that nvcc and GCC take, and that Clang holds to the letter of the standard.
#include "frontend/dialect/Hooks.h"

namespace warpcc::dialect {

/// A constant may be cast to an enumeration that has no such value, as Boost.MPL does.
void rangeOfEnumeration(const EnumDecl &enumeration, llvm::APInt &end, llvm::APInt &first) {
  stock::rangeOfEnumeration(enumeration, end, first);
  unsigned bits = end.getBitWidth();
  end = first = enumeration.getNumNegativeBits() ? llvm::APInt::getSignedMinValue(bits)
                                                 : llvm::APInt::getZero(bits);
}

/// In `typedef struct { void f() {} } Name;` the type gets its name and linkage last. In CUDA, Clang
/// asks for the linkage of each method on the way, keeps the answer, and then has to refuse the name.
/// Until there is a name, the answer is known without asking.
GVALinkage linkageOf(const ASTContext &context, const FunctionDecl *function) {
  const auto *outermost = dyn_cast<CXXRecordDecl>(function->getDeclContext());
  while (outermost && isa<CXXRecordDecl>(outermost->getDeclContext()))
    outermost = cast<CXXRecordDecl>(outermost->getDeclContext());
  if (outermost && !outermost->hasNameForLinkage() && !outermost->isLambda() &&
      !function->isImplicit())
    return GVA_Internal;
  return stock::linkageOf(context, function);
}

} // namespace warpcc::dialect
