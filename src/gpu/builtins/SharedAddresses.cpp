// Clang keeps the initial value of `float *halves[2] = {front, back}` in a constant, and copies it.
// But the address of a shared variable is not known until a block runs, and PTX refuses it as an
// initialiser. Each function that reads such a constant builds its own.
#include "gpu/builtins/Steps.h"
#include "passes/Kernels.h"

using namespace llvm;

namespace warpcc {

static bool holdsSharedAddress(const Value *constant) {
  if (const auto *variable = dyn_cast<GlobalValue>(constant))
    return variable->getAddressSpace() == SharedSpace;
  return any_of(cast<Constant>(constant)->operand_values(), holdsSharedAddress);
}

void localizeSharedAddresses(Module &module) {
  for (GlobalVariable &table : module.globals())
    if (table.hasPrivateLinkage() && table.getAddressSpace() == GenericSpace &&
        holdsSharedAddress(table.getInitializer()))
      replaceWithLocalCopies(table, [&](IRBuilder<> &builder) {
        AllocaInst *local = builder.CreateAlloca(table.getValueType());
        local->setAlignment(std::max(local->getAlign(), table.getAlign().valueOrOne()));
        builder.CreateStore(table.getInitializer(), local);
        return local;
      });
}

} // namespace warpcc
