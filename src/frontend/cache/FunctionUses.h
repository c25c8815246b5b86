// Programs often overload CUDA's own functions ahead of a library that calls them:
//
//   inline float2 min(float2 a, float2 b) { ... }
//   #include <thrust/sort.h>                        // ::min(int, int)
//
// The library's module lacks that overload, which matters only to a call that it could take. So a
// parse notes the shape of each call: the name, the number of arguments, and whether any is an
// object. Any other use of the name, or a declaration of it, has a shape that every overload fits.
#pragma once

#include <clang/AST/ASTContext.h>

namespace warpcc::cache {

class FunctionUses {
public:
  enum class Scope {
    /// Each use that may come upon a global function. This is for building a module.
    All,
    /// Those that found a module's global functions and none of the source's.
    BlindToSource
  };

  explicit FunctionUses(Scope scope) : scope(scope) {}

  /// A call that fails leaves nothing in the AST, so calls are noted as Clang attempts them.
  void addCall(clang::ASTContext &context, const clang::Expr &callee,
               llvm::ArrayRef<clang::Expr *> arguments);
  /// Finds the other uses, in what has been parsed as text.
  void addOthers(clang::ASTContext &context);

  /// Sorted hashes.
  std::vector<uint64_t> shapes() const;

private:
  bool counts(clang::ASTContext &context, const clang::Expr &name) const;

  Scope scope;
  llvm::DenseSet<uint64_t> seen;
};

/// Whether a use with one of these sorted shapes could have chosen `overload`.
bool mayChoose(llvm::ArrayRef<uint64_t> shapes, const clang::FunctionDecl &overload);

} // namespace warpcc::cache
