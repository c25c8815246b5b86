// A source's preamble is the run of directives that it opens with, up to the last `#include` among
// them. Precompiled, with all of the command line, it is the very parse that the text would give,
// so it may hold any header at all. It serves that one source, when it is compiled again.
#pragma once

#include "frontend/Parse.h"
#include "frontend/cache/Entry.h"

namespace warpcc::cache {

/// Whole lines, with no `#if` left open. Empty if they include nothing.
llvm::StringRef preambleOf(llvm::StringRef source, const clang::LangOptions &language);

/// Makes `parse` start from `entry`, and pass over the `size` bytes that it stands for.
void resumeAfterPreamble(Parse &parse, const Entry &entry, size_t size);

} // namespace warpcc::cache
