// A class with a non-trivial copy constructor or destructor must be passed by its address. Clang's
// NVPTX target copies its bytes instead, so the caller destroys another object than the one that the
// callee has changed, and a pointer to the object's own member dangles.
//
// Only a kernel's arguments are copied as bytes, as under nvcc.
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

#include <clang/CodeGen/CodeGenABITypes.h>

namespace warpcc::dialect {

static bool isPassedByAddress(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  return record && record->isCompleteDefinition() && !record->canPassInRegisters();
}

CodeGen::ABIArgInfo passIndirectly(const CodeGen::ABIInfo &abi, QualType type,
                                   unsigned addressSpace, bool isCopied, bool realigns,
                                   llvm::Type *padding) {
  return stock::passIndirectly(abi, type, addressSpace, isCopied && !isPassedByAddress(type),
                               realigns, padding);
}

void passKernelArgumentsByValue(const GeneratedModule &device) {
  for (llvm::Function &kernel : device.module) {
    const auto *source = device.sourceOf<FunctionDecl>(kernel);
    if (!source || !source->hasAttr<CUDAGlobalAttr>())
      continue;
    for (auto [parameter, declaration] : zip(kernel.args(), source->parameters())) {
      if (!isPassedByAddress(declaration->getType()))
        continue;
      llvm::AttrBuilder attributes(kernel.getContext());
      attributes.addByValAttr(
          CodeGen::convertTypeForMemory(device.generator.CGM(), declaration->getType()));
      attributes.addAlignmentAttr(
          device.sema.Context.getTypeAlignInChars(declaration->getType()).getAsAlign());
      parameter.removeAttr(llvm::Attribute::DeadOnReturn);
      parameter.addAttrs(attributes);
    }
  }
}

} // namespace warpcc::dialect
