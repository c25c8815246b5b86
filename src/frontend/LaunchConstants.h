#pragma once

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang

namespace warpcc {

/// Marks each integer parameter of a kernel to which all of this source's launches pass one constant,
/// and each kernel whose launches all have one block size.
void noteLaunchConstants(clang::ASTContext &context, clang::CodeGenerator &generator);

} // namespace warpcc
