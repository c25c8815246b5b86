// Which of Clang's warnings a user sees.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace warpcc::dialect {

/// Clang's flags for the default warnings. A user's own flags go after them.
std::vector<std::string> defaultWarningFlags();

bool isOnByDefault(llvm::StringRef group);

/// Whether a group is part of Clang's -Wall or -Wextra, but not of GCC's.
bool isForeignToGcc(llvm::StringRef group);

/// Clang's groups for the warning that nvcc knows by this number or name.
llvm::SmallVector<llvm::StringRef> warningGroupsFor(llvm::StringRef nvccWarning);

} // namespace warpcc::dialect
