#pragma once

#include "cpu/CpuOptions.h"
#include "passes/Kernels.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace warpcc::cpu {

/// What the steps that take one module to the CPU share: the options, and the way to name a place
/// in the user's source. A step that refuses something goes on, so that one build reports it all.
class Lowering {
public:
  Lowering(llvm::Module &module, const CpuOptions &options) : module(module), options(options) {}

  /// "file:line" as a C string in the module, or a null pointer if the place is unknown.
  llvm::Constant *site(const llvm::DebugLoc &location);

  /// "file:line" of the user's code that is nearest, or nothing.
  std::string formatLocation(const llvm::Value &where) const;

  /// `where` is an instruction or function, or a global, whose first use in code is then named.
  void refuse(const llvm::Value &where, const llvm::Twine &message);
  llvm::Error takeRefusals();

  llvm::Module &module;
  const CpuOptions &options;

private:
  bool isUsers(const llvm::DILocation &location) const;
  /// The innermost inlined frame that is the user's, or else the outermost.
  const llvm::DILocation *usersFrame(const llvm::DILocation *location) const;
  const llvm::DILocation *placeOf(const llvm::Value &value) const;

  llvm::StringMap<llvm::Constant *> sites;
  std::vector<std::string> refusals;
};

/// Ends the name of every function and variable of device code, to keep it apart from the host's.
constexpr llvm::StringLiteral deviceSuffix = ".device";

inline uint64_t estimateLoopSize(const llvm::GlobalVariable &variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

std::string fullPath(const llvm::DILocation &location);

/// A private constant of the module.
llvm::GlobalVariable *addConstant(llvm::Module &module, llvm::Constant *value);
llvm::GlobalVariable *addString(llvm::Module &module, llvm::StringRef text);

/// The instructions as they are now, for a step that adds and removes some.
std::vector<llvm::Instruction *> snapshot(llvm::Function &function);

} // namespace warpcc::cpu
