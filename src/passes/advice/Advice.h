// Analyses that change nothing. Each tells the author of a kernel about something slow, in an
// optimisation remark on the kernel. The remark's name is the kind of problem, its message says what
// happens, and its `Advice` argument says what to change.
#pragma once

#include "passes/advice/LaunchShapes.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace warpcc {

constexpr const char *advicePass = "advice";

using IsUsersFile = llvm::function_ref<bool(const llvm::DIFile &)>;

/// Runs before optimisation. Only the user's variables keep their names.
void forgetLibraryNames(llvm::Module &module);

/// Moves inlined library code to the user's line that called it.
void attributeToUser(llvm::Module &module, IsUsersFile isUsers);

/// A kernel, and every function that it can call.
std::vector<llvm::Function *> reachableFrom(llvm::Function &kernel);

struct Adviser {
  llvm::Function &kernel;
  std::optional<LaunchShape> launch;
  IsUsersFile isUsers;

  /// Analyses the optimised kernel.
  void run() const;

  /// Code that the user did not write gets no advice.
  void advise(llvm::StringRef kind, const llvm::Instruction &place, const llvm::Twine &message,
              const llvm::Twine &advice) const;
};

/// What the source calls a variable or a parameter, or nothing.
std::string sourceName(const llvm::Value &value);

void findSlowAccesses(llvm::Function &function, const Adviser &adviser);
void findAccidentalDoubles(llvm::Function &function, const Adviser &adviser);
void findLocalArrays(llvm::Function &function, const Adviser &adviser);

} // namespace warpcc
