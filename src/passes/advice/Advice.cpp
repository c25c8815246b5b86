#include "passes/advice/Advice.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {

void forgetLibraryNames(Module &module) {
  for (Function &function : module)
    if (!function.getSubprogram())
      for (Instruction &instruction : instructions(function))
        instruction.setName("");
}

void attributeToUser(Module &module, IsUsersFile isUsers) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      for (DILocation *frame = instruction.getDebugLoc(); frame; frame = frame->getInlinedAt())
        if (isUsers(*frame->getFile())) {
          instruction.setDebugLoc(frame);
          break;
        }
}

std::vector<Function *> reachableFrom(Function &kernel) {
  SetVector<Function *> found;
  found.insert(&kernel);
  for (size_t next = 0; next < found.size(); ++next)
    for (Instruction &instruction : instructions(*found[next]))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        if (Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
          found.insert(callee);
  return {found.begin(), found.end()};
}

/// Passes add their suffixes after a dot, and a static variable is named after its function.
std::string sourceName(const Value &value) {
  std::string name = demangle(value.getName().split('.').first);
  bool isNamedByClang = is_contained({"tmp", "agg", "ref", "retval", "arrayinit"}, name);
  return isNamedByClang ? "" : name.substr(name.rfind(':') + 1);
}

void Adviser::advise(StringRef kind, const Instruction &place, const Twine &message,
                     const Twine &advice) const {
  // Code that a pass has merged or made has no line, and is near the code that follows it.
  const Instruction *near = &place;
  while (near && (!near->getDebugLoc() || near->getDebugLoc().getLine() == 0))
    near = near->getNextNode();
  if (!near || !isUsers(*near->getDebugLoc()->getFile()))
    return;
  OptimizationRemarkAnalysis remark(advicePass, kind, near->getDebugLoc(), &kernel.getEntryBlock());
  remark << message.str() << ore::setExtraArgs() << ore::NV("Advice", advice.str());
  kernel.getContext().diagnose(remark);
}

void Adviser::run() const {
  for (Function *function : reachableFrom(kernel))
    if (function->getSubprogram()) {
      findSlowAccesses(*function, *this);
      findAccidentalDoubles(*function, *this);
      findLocalArrays(*function, *this);
    }
}

} // namespace warpcc
