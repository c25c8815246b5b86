#pragma once

namespace clang {
class CodeGenerator;
}

namespace warpcc {

/// Mends what Clang leaves in relocatable device code that nvlink would reject. Call it when the
/// whole source has been read.
void mendRelocatableSymbols(clang::CodeGenerator &generator);

} // namespace warpcc
