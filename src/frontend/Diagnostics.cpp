#include "frontend/Diagnostics.h"

#include <llvm/Support/raw_ostream.h>

namespace warpcc {

void PrintedDiagnostics::printNew(const std::vector<Diagnostic> &ofOneSide) {
  // One side may rightly repeat itself, as for two instances of a template.
  std::string text;
  for (const Diagnostic &diagnostic : ofOneSide)
    if (!identities.contains(diagnostic.identity))
      text += diagnostic.text;
  for (const Diagnostic &diagnostic : ofOneSide)
    identities.insert(diagnostic.identity);
  llvm::errs() << text;
}

} // namespace warpcc
