// The libbacktrace that implements std::stacktrace. Every GCC has it, in libstdc++exp.a, but not its
// header. std::stacktrace itself reports only the innermost of a chain of inlined calls, which is
// usually a wrapper in the toolkit's headers and not the user's line.
#pragma once

#include <cstdint>

struct backtrace_state;

namespace warpcc::check {

using BacktraceErrorCallback = void (*)(void *data, const char *message, int errorNumber);
using BacktraceLineCallback = int (*)(void *data, uintptr_t address, const char *file, int line,
                                      const char *function);
using BacktraceSymbolCallback = void (*)(void *data, uintptr_t address, const char *symbol,
                                         uintptr_t symbolAddress, uintptr_t symbolSize);

backtrace_state *createBacktraceState(const char *executable, int isThreaded,
                                      BacktraceErrorCallback,
                                      void *data) asm("__glibcxx_backtrace_create_state");

/// Calls the line callback once for each inlined frame at `address`, innermost first.
int visitSourceLines(backtrace_state *, uintptr_t address, BacktraceLineCallback,
                     BacktraceErrorCallback, void *data) asm("__glibcxx_backtrace_pcinfo");

int visitSymbol(backtrace_state *, uintptr_t address, BacktraceSymbolCallback,
                BacktraceErrorCallback, void *data) asm("__glibcxx_backtrace_syminfo");

} // namespace warpcc::check
