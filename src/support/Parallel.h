#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

namespace warpcc {

/// Runs `task(0)` to `task(count - 1)` on up to `threads` threads, whose stacks are deep enough for
/// Clang. After a failure no new task starts. Errors are joined in the order of the tasks.
llvm::Error runInParallel(size_t count, size_t threads,
                          llvm::function_ref<llvm::Error(size_t)> task);

} // namespace warpcc
