// The text of an asm statement is refused, or else becomes valid IR for the CPU.
// words: src/cpu/ptx
#include "Fuzz.h"

#include "test/harness/LowerAlone.h"

void warpcc::fuzz(llvm::StringRef input) { cpu::lowerAsm(input); }
