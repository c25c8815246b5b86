#pragma once

#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>

namespace warpcc {

/// Rids the generator's module of every trace of the order in which Clang emitted it.
void putInCanonicalOrder(clang::CodeGenerator &generator, const clang::SourceManager &sources);

} // namespace warpcc
