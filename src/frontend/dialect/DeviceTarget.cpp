// nvcc parses device code with the host's types, so that every declaration and constant is the same
// on both sides. Clang's NVPTX target copies most of those properties. This copies the rest.
#include "frontend/dialect/Hooks.h"

#include <clang/Basic/TargetInfo.h>

namespace warpcc::dialect {
namespace {

/// Gives access to the protected members of any target.
struct TargetProperties : TargetInfo {
  static void matchHost(TargetInfo &device) {
    device.*&TargetProperties::TLSSupported = true;
    device.*&TargetProperties::SuitableAlign = 128;
    // gpu/builtins/LongDouble.cpp lowers the arithmetic.
    device.*&TargetProperties::LongDoubleWidth = 128;
    device.*&TargetProperties::LongDoubleAlign = 128;
    device.*&TargetProperties::LongDoubleFormat = &llvm::APFloat::x87DoubleExtended();
  }
};

} // namespace

TargetInfo *createTargetInfo(DiagnosticsEngine &diagnostics, TargetOptions &options) {
  TargetInfo *target = stock::createTargetInfo(diagnostics, options);
  if (target && target->getTriple().isNVPTX())
    TargetProperties::matchHost(*target);
  return target;
}

/// Clang takes any floating-point type of 128 bits for `__float128`, which the device lacks.
void checkTypeSupport(Sema &sema, QualType type, SourceLocation location, ValueDecl *declaration) {
  auto isLongDouble = [](QualType part) {
    return part->isSpecificBuiltinType(BuiltinType::LongDouble);
  };
  const auto *prototype = dyn_cast_or_null<FunctionProtoType>(type.getTypePtrOrNull());
  if (type.isNull() || isLongDouble(type) ||
      (prototype && (isLongDouble(prototype->getReturnType()) ||
                     any_of(prototype->param_types(), isLongDouble))))
    return;
  stock::checkTypeSupport(sema, type, location, declaration);
}

} // namespace warpcc::dialect
