// A command line, split into what an entry is built with and what it can do without.
//
// Projects differ mostly in their own -D and -I flags, which no library header ever sees. Those are
// left out, so that one entry serves them all, and each use checks that they do not matter.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <memory>
#include <string>
#include <vector>

namespace clang {
class CompilerInvocation;
}

namespace warpcc::cache {

struct Configuration {
  /// For `clang -cc1`.
  std::vector<std::string> arguments;
  /// Empty if no path in the arguments is relative.
  std::string workingDirectory;
  /// The header that comes ahead of every source.
  std::string prelude;
  /// The search path, and those of its directories that hold nothing but library headers.
  std::vector<std::string> directories, libraryDirectories;

  void fields(auto &visit) {
    visit(arguments, workingDirectory, prelude, directories, libraryDirectories);
  }

  /// Whether `name`, found in `directory`, is a header of the C++ library, of the compiler or of CUDA.
  /// Those are written to mean the same in whatever order they are included.
  bool isLibraryHeader(llvm::StringRef directory, llvm::StringRef name) const;

  std::shared_ptr<clang::CompilerInvocation> invocation() const;

  /// All of one compile's command line.
  static Configuration whole(const clang::CompilerInvocation &invocation);
};

struct SplitCommandLine {
  Configuration shared;
  std::vector<std::string> ownMacros, ownDirectories;
};

/// `alsoShare` picks macros to keep, beyond those that are named like a library's switches.
SplitCommandLine splitCommandLine(const clang::CompilerInvocation &invocation,
                                  llvm::function_ref<bool(llvm::StringRef)> alsoShare);

} // namespace warpcc::cache
