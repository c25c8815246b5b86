#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace warpcc {

/// A subcommand, `warpcc NAME ARGS...`. It returns the process's exit status.
struct Tool {
  llvm::StringRef name;
  llvm::StringRef arguments;
  llvm::StringRef summary;
  llvm::Expected<int> (*run)(llvm::ArrayRef<std::string> args);
};

llvm::ArrayRef<Tool> allTools();

/// Fails if a build's first input is no file, and looks like an attempt at a command.
llvm::Error checkIsNoCommand(llvm::StringRef input);

} // namespace warpcc
