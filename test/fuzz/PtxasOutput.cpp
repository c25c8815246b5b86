// `warpcc report` reads any text as ptxas's log, and as PTX.
// words: src/tools/report/Ptx.cpp
#include "Fuzz.h"

#include "tools/report/Ptx.h"

void warpcc::fuzz(llvm::StringRef input) {
  readPtxasLog(input);
  readPtx(input);
}
