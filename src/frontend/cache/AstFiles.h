// What Clang leaves out when it writes an AST to a file, put in the entry and restored from it.
#pragma once

#include "frontend/cache/Entry.h"

#include <clang/Frontend/CompilerInstance.h>

namespace warpcc::cache {

/// Writes the AST to memory at the end of the parse. It owns the parts of the entry that it fills.
std::unique_ptr<clang::ASTConsumer> makeAstWriter(clang::CompilerInstance &compiler, Entry &entry);

/// The entry will list only the identifiers that the preprocessor meets from now on.
void forgetIdentifiersMet(clang::CompilerInstance &compiler);

/// Call before Clang reads the entry's AST.
void keepFileNames(clang::CompilerInstance &compiler, const Entry &entry);

/// Call once Clang has read it.
void restoreLostState(clang::CompilerInstance &compiler, const Entry &entry);

/// An error in a `__host__ __device__` function is held back until the function is known to be
/// emitted, and an AST file loses it. After the parse, this tells whether one was due.
bool hasLostDiagnostics(clang::CompilerInstance &compiler, llvm::ArrayRef<const Entry *> entries);

} // namespace warpcc::cache
