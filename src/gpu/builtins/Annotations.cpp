#include "gpu/builtins/Steps.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace warpcc {

/// "2,1,1" for an annotation with those arguments.
static std::string joinedArguments(Value *arguments) {
  SmallVector<std::string> numbers;
  if (auto *variable = dyn_cast<GlobalVariable>(arguments->stripPointerCasts()))
    for (unsigned i = 0; Constant *number = variable->getInitializer()->getAggregateElement(i); ++i)
      if (auto *integer = dyn_cast<ConstantInt>(number))
        numbers.push_back(utostr(integer->getZExtValue()));
  return join(numbers, ",");
}

void applyAnnotations(Module &module) {
  GlobalVariable *annotations = module.getNamedGlobal("llvm.global.annotations");
  if (!annotations)
    return;
  for (Value *operand : annotations->getInitializer()->operands()) {
    auto *entry = cast<ConstantStruct>(operand); // {subject, text, file, line, arguments}
    auto *function = dyn_cast<Function>(entry->getOperand(0)->stripPointerCasts());
    StringRef name;
    if (!function || !getConstantStringInfo(entry->getOperand(1), name) ||
        !name.starts_with("nvvm."))
      continue;
    std::string value = joinedArguments(entry->getOperand(4));
    function->addFnAttr(name, value.empty() ? "0,0,0" : value); // Zeros leave it to the launch.
  }
  annotations->eraseFromParent();
}

} // namespace warpcc
