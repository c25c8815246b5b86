#pragma once

#include "frontend/comments/Comment.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <optional>

namespace warpcc {

/// A function, type, variable, enumerator or documented macro of the global scope.
struct Declaration {
  enum Kind { Function, Type, Variable, Constant };
  Kind kind;
  /// As a program writes it: `cuMemAlloc`, where a macro makes that `cuMemAlloc_v2`.
  std::string name;
  /// From the directory that was asked for.
  std::string header;
  std::string signature;
  Comment comment;
  /// A structure's fields, or an enumeration's constants.
  std::vector<NamedText> members;
  /// Of an enumerator.
  std::string enumeration;
  std::optional<int64_t> value;
};

/// Parses with Clang's command line `arguments`, and returns what the headers under `directory`
/// declare, in their order.
llvm::Expected<std::vector<Declaration>> readDeclarations(llvm::ArrayRef<std::string> arguments,
                                                          llvm::StringRef directory);

} // namespace warpcc
