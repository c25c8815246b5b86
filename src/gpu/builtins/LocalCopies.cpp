#include "gpu/builtins/Steps.h"

#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace warpcc {

void replaceWithLocalCopies(GlobalVariable &variable, function_ref<Value *(IRBuilder<> &)> build) {
  variable.removeDeadConstantUsers();
  convertUsersOfConstantsToInstructions(&variable);
  DenseMap<Function *, Value *> copies;
  for (Use &use : make_early_inc_range(variable.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user)
      continue;
    Value *&copy = copies[user->getFunction()];
    if (!copy) {
      IRBuilder<> builder(&user->getFunction()->front().front());
      copy = build(builder);
    }
    // Clang casts a variable of another space to a generic pointer before any use.
    if (isa<AddrSpaceCastInst>(user) && user->getType() == copy->getType()) {
      user->replaceAllUsesWith(copy);
      user->eraseFromParent();
    } else {
      use.set(copy);
    }
  }
}

} // namespace warpcc
