// The device holds a `double` in the 16 bytes of a `long double`, so a kernel misreads one that the
// host passes, under nvcc too.
#include "frontend/dialect/Steps.h"

#include <clang/Sema/SemaCUDA.h>

using namespace clang;

namespace warpcc::dialect {

static bool holdsLongDouble(QualType type) {
  const Type *element = type->getBaseElementTypeUnsafe();
  if (const auto *complex = element->getAs<ComplexType>())
    return holdsLongDouble(complex->getElementType());
  const CXXRecordDecl *record = element->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return element->isSpecificBuiltinType(BuiltinType::LongDouble);
  return any_of(record->bases(),
                [](const CXXBaseSpecifier &base) { return holdsLongDouble(base.getType()); }) ||
         any_of(record->fields(),
                [](const FieldDecl *field) { return holdsLongDouble(field->getType()); });
}

void warnOfLongDoubleArguments(Sema &sema, const FunctionDecl &kernel) {
  if (kernel.isTemplated())
    return;
  for (const ParmVarDecl *parameter : kernel.parameters())
    if (holdsLongDouble(parameter->getType()) &&
        sema.CUDA().LocsWithCUDACallDiags.insert({&kernel, parameter->getLocation()}).second)
      if (std::optional<unsigned> warning = dialectWarning(
              sema.getDiagnostics(), parameter->getLocation(),
              "the kernel will misread this %0, because the device has no 'long double'; use "
              "'double'"))
        sema.Diag(parameter->getLocation(), *warning) << parameter->getType();
}

} // namespace warpcc::dialect
