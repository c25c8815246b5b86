#include "gpu/PtxSymbols.h"

#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace warpcc {
namespace {

/// PTX defines a variable only after all those whose addresses it starts with.
class CircleFinder {
public:
  /// A variable on a circle that `value` leads to, if there is one.
  const GlobalVariable *find(const Constant &value) {
    if (isa<Function, ConstantData>(value) || finished.contains(&value))
      return nullptr;
    if (const auto *variable = dyn_cast<GlobalVariable>(&value);
        variable && !started.insert(variable).second)
      return variable;
    for (const Value *operand : value.operand_values())
      if (const GlobalVariable *found = find(*cast<Constant>(operand)))
        return found;
    finished.insert(&value);
    return nullptr;
  }

private:
  DenseSet<const Constant *> started, finished;
};

} // namespace

Error checkSymbolsForPtx(const Module &module) {
  // The back end renames local symbols by itself.
  for (const GlobalValue &symbol : module.global_values())
    if (!symbol.hasLocalLinkage() && !isASCII(symbol.getName()))
      return userError("{0}: the name of '{1}' must be plain ASCII, as PTX has no other letters",
                       module.getSourceFileName(), demangle(symbol.getName()));
  CircleFinder circles;
  for (const GlobalVariable &variable : module.globals())
    if (const GlobalVariable *found = circles.find(variable))
      return userError("{0}: the initial value of '{1}' leads back to its own address, which PTX "
                       "cannot express; set that pointer in a kernel",
                       module.getSourceFileName(), demangle(found->getName()));
  return Error::success();
}

} // namespace warpcc
