#pragma once

namespace clang {
class CompilerInvocation;
}

namespace warpcc {

/// nvcc preprocesses both sides with the host compiler and its flags, so only `__CUDA_ARCH__` and its
/// family tell them apart. This gives `device` the other predefined macros of `host`.
void adoptHostMacros(clang::CompilerInvocation &device, const clang::CompilerInvocation &host);

} // namespace warpcc
