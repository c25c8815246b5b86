#pragma once

#include "frontend/cache/FileDependencies.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/xxhash.h>

namespace warpcc::cache {

/// Entries hold names and paths as hashes. Two that collide cost a miss at worst.
inline uint64_t hashOf(llvm::StringRef name) { return llvm::xxh3_64bits(name); }

/// The form in which an entry holds a set of them.
inline std::vector<uint64_t> sorted(const llvm::DenseSet<uint64_t> &hashes) {
  std::vector<uint64_t> list(hashes.begin(), hashes.end());
  llvm::sort(list);
  return list;
}

/// What a header last did to a macro.
struct MacroFact {
  uint64_t name;
  /// Zero where it was undefined.
  uint64_t definition;
  uint64_t file;
};

/// Parsed headers, with all that is needed to tell whether they may stand in for the text.
struct Entry {
  struct Import {
    llvm::StringRef header;
    uint64_t checksum;
    void fields(auto &visit) { visit(header, checksum); }
  };

  /// Why these headers are better read as text, and the particulars. Only the footprint and the
  /// imports are then set.
  llvm::StringRef refusal, cause;
  FileDependencies fileDependencies;

  /// The header's name, and the file that it led to.
  llvm::StringRef header, path;
  /// The entries that this one builds on, directly or not.
  std::vector<Import> imports;
  /// Each name that was looked up in the search path.
  std::vector<llvm::StringRef> searchedNames;
  /// Each identifier that the preprocessor met. This and the next five are sorted.
  llvm::ArrayRef<uint64_t> identifiers;
  /// Those that a function-like macro could affect.
  llvm::ArrayRef<uint64_t> callableNames;
  /// Those that were treated as macros.
  llvm::ArrayRef<uint64_t> testedNames;
  /// Each name that was declared, or looked for, in the global namespace.
  llvm::ArrayRef<uint64_t> globalNames;
  /// The ways in which global functions were used; see FunctionUses.h.
  llvm::ArrayRef<uint64_t> functionUses;
  llvm::ArrayRef<MacroFact> macros;
  /// With a space after each. They serve only to explain a miss.
  llvm::StringRef macroNames;

  /// The next value of `__COUNTER__`, or zero if it was never used.
  uint64_t counter = 0;

  /// What Clang knows of CUDA code and leaves out of an AST file, as declarations of that file.
  llvm::ArrayRef<uint64_t> functionsWithDeferredDiagnostics;
  llvm::ArrayRef<uint64_t> variablesUsedByHost;
  llvm::ArrayRef<uint64_t> externalsUsedByHost;
  /// No code refers to these, so the code generator has to be shown them.
  llvm::ArrayRef<uint64_t> onlyInDebugInfo;

  /// Clang's name for the AST file, and for the module in it.
  llvm::StringRef name;
  llvm::StringRef ast;

  /// Of the stored entry, so not stored in it.
  uint64_t checksum = 0;

  void fields(auto &visit) {
    visit(refusal, cause, fileDependencies, header, path, imports, searchedNames, identifiers,
          callableNames, testedNames, globalNames, functionUses, macros, macroNames, counter,
          functionsWithDeferredDiagnostics, variablesUsedByHost, externalsUsedByHost,
          onlyInDebugInfo, name, ast);
  }
};

/// Clang reads AST files, and the sources of modules, from memory. This is where it thinks they are.
inline std::string virtualPath(llvm::StringRef name, llvm::StringRef extension) {
  return ("/<warpcc>/" + name + extension).str();
}

} // namespace warpcc::cache
