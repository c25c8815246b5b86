#pragma once

#include "frontend/cache/Catalog.h"
#include "frontend/cache/FunctionUses.h"

#include <clang/AST/ASTContext.h>

namespace warpcc::cache {

struct DeclarationConflict {
  std::string header;
  std::string name;
};

/// The imports whose text would have seen a declaration of the user's. Those that the parse has not
/// reached yet are taken to follow all that it has.
std::vector<DeclarationConflict> findDeclarationConflicts(clang::ASTContext &context,
                                                          const Configuration &configuration,
                                                          const Catalog &catalog,
                                                          llvm::ArrayRef<const Entry *> imports,
                                                          FunctionUses &sourceUses);

} // namespace warpcc::cache
