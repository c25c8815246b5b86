#pragma once

#include "runtime/check/Sites.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

namespace warpcc::cpu {

struct SiteFacts {
  uint32_t flags = 0, alignment = 1;
  std::string object;
  uint64_t objectBytes = 0;
};

/// Emits a module's check::Site records, and the frames and strings that they share.
class SiteTable {
public:
  explicit SiteTable(llvm::Module &module) : module(module) {}

  llvm::Constant *add(const llvm::Instruction &instruction, const SiteFacts &facts = {});
  llvm::Constant *string(llvm::StringRef text);

private:
  llvm::Constant *frame(const llvm::DILocation *location);

  llvm::Module &module;
  llvm::StringMap<llvm::Constant *> strings;
  llvm::DenseMap<const llvm::DILocation *, llvm::Constant *> frames;
};

/// Does the instruction write through this operand of its own?
bool writesThrough(const llvm::Use &pointer);

bool hasBlockScope(const llvm::Instruction &instruction);
bool releases(const llvm::Instruction &instruction);

} // namespace warpcc::cpu
